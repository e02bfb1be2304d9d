name: marketplace
description: A marketplace's streams, schemas, projections and bindings.
runtime: nodejs
config:
  # A local deployment in this folder. For a real one: pulumi config set laserdata:url https://host:port
  laserdata:url: file://.laserdata?backend=warehouse:columnar
  mirror:
    description: Also copy the orders to the embedded backend. LaserData 0.2 and later have no mirrors, so set it to false there.
    type: boolean
    default: true
