config:
  # A local deployment in this folder. The workflows need one that outlives a job: https://host:port
  laserdata:url: file://.laserdata/prod
  gitops:partitions: 6
  gitops:messageExpiry: 30d
  gitops:rowTtl: 90d
