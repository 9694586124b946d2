# The shop, which also runs its migrations.
image: registry.example.com/shop:1.0.0
# How many pods serve it.
replicas: 1
# Its public name.
host: shop.example.com
