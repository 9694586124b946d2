# The controller.
image: registry.example.com/certificates:1.0.0
