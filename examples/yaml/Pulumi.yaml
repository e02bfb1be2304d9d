name: shop-yaml
description: A topic of Avro orders, projected into a table, in YAML.
runtime: yaml

# Where `npm install` puts the plugin.
plugins:
  providers:
    - name: laserdata
      path: node_modules/.bin

# A local deployment in this folder, with nothing to start. A stack's own `laserdata:url` overrides it.
config:
  laserdata:url:
    value: file://.laserdata

resources:
  shop:
    type: laserdata:Stream
    properties:
      name: shop
      allowDeletion: true

  orders:
    type: laserdata:Topic
    properties:
      stream: ${shop.name}
      name: orders
      partitions: 3
      messageExpiry: 30d
      allowDeletion: true

  order:
    type: laserdata:Schema
    properties:
      file: schemas/order.avsc
      name: order

  orderRows:
    type: laserdata:Projection
    properties:
      projectionId: order.v1
      contentType: avro
      # Every pointer is checked against this schema at preview.
      schemas:
        - ${order.definition}
      fields:
        - name: order_id
        - name: customer
        - name: total
          pointer: /total_cents
          type: int

  ordersTable:
    type: laserdata:ProjectionBinding
    properties:
      source:
        stream: ${orders.stream}
        topic: ${orders.name}
      defaultProjection: ${orderRows.projectionId}
      targets:
        - table: orders
      retention:
        kind: keep

outputs:
  schemaId: ${order.schemaId}
  projectionId: ${orderRows.projectionId}
