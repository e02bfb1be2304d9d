name: schema-rollout
description: A breaking schema change, rolled out in three steps.
runtime: nodejs
config:
  # A local deployment in this folder. For a real one: pulumi config set laserdata:url https://host:port
  laserdata:url: file://.laserdata
  step:
    description: 0 before the change, 1 add the new schema, 2 move the producers, 3 retire the old schema.
    type: integer
    default: 0
