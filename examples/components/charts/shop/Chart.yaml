apiVersion: v2
name: shop
version: 1.0.0
description: A web shop with a database migration
