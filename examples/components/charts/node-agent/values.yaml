# The agent.
image: registry.example.com/node-agent:1.0.0
