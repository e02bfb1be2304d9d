// Deploys a schema and a projection with the generated Go SDK, in the working directory's project, and prints the outcome.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"pulumi-laserdata/sdk/go/laserdata"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func program(ctx *pulumi.Context) error {
	schema, err := laserdata.NewSchema(ctx, "reading", &laserdata.SchemaArgs{
		Avro:     pulumi.String(`{"type": "record", "name": "Reading", "fields": [{"name": "sensor", "type": "string"}]}`),
		SchemaId: pulumi.Float64(4294967295),
	})
	if err != nil {
		return err
	}
	ctx.Export("schemaId", schema.SchemaId)
	_, err = laserdata.NewProjection(ctx, "rows", &laserdata.ProjectionArgs{
		ProjectionId: pulumi.String("reading.v1"),
		Schemas:      pulumi.StringArray{schema.Definition},
		Fields:       laserdata.ProjectionFieldArray{laserdata.ProjectionFieldArgs{Name: pulumi.String("sensor")}},
	})
	return err
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	stack := must(auto.UpsertStackLocalSource(ctx, "test", ".", auto.Program(program)))
	result := must(stack.Up(ctx))
	again := must(stack.Preview(ctx))
	outcome := map[string]any{"schemaId": result.Outputs["schemaId"].Value, "again": again.ChangeSummary}
	must(os.Stdout.Write(must(json.Marshal(outcome))))
}
