config:
  # A local deployment in this folder. The workflows need one that outlives a job: https://host:port
  laserdata:url: file://.laserdata/dev
  gitops:partitions: 1
  gitops:messageExpiry: 1d
  gitops:rowTtl: 7d
  gitops:allowDeletion: true
