name: gitops
description: One program for dev and prod, reviewed in pull requests and applied on merge.
runtime: nodejs
config:
  partitions:
    description: How many partitions the topic has.
    type: integer
  messageExpiry:
    description: How long the topic keeps a message.
    type: string
  rowTtl:
    description: How long the table keeps a row.
    type: string
  allowDeletion:
    description: Whether the stream and the topic can be deleted.
    type: boolean
    default: false
