apiVersion: v2
name: node-agent
version: 1.0.0
description: Collects the logs of every node
