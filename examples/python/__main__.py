"""A topic of sensor readings, projected into a table."""

import pulumi
import pulumi_laserdata as laserdata

telemetry = laserdata.Stream("telemetry", name="telemetry", allow_deletion=True)

readings = laserdata.Topic(
    "readings",
    stream=telemetry.name,
    name="readings",
    partitions=2,
    message_expiry="7d",
    allow_deletion=True,
)

# The sensors' firmware has the id built in, so it is pinned.
reading = laserdata.Schema("reading", file="schemas/reading.schema.json", schema_id=3_000_000_001)

rows = laserdata.Projection(
    "reading-rows",
    projection_id="reading.v1",
    content_type=laserdata.ProjectionContentType.JSON,
    # Every pointer is checked against this schema at preview.
    schemas=[reading.definition],
    fields=[{"name": "sensor"}, {"name": "celsius", "type": "float"}],
)

laserdata.ProjectionBinding(
    "readings-table",
    source={"stream": readings.stream, "topic": readings.name},
    default_projection=rows.projection_id,
    retention={"kind": "timeToLive", "ttl": "90d"},
)

pulumi.export("schemaId", reading.schema_id)
