// Command sdkgen writes the Python and Go SDKs with Pulumi's own generators. Unlike `pulumi package gen-sdk`, it needs
// no language host.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

const tool = "pulumi-laserdata's `make sdk`"

var generators = map[string]func(*schema.Package) (map[string][]byte, error){
	"go":     func(pkg *schema.Package) (map[string][]byte, error) { return gogen.GeneratePackage(tool, pkg, nil) },
	"python": func(pkg *schema.Package) (map[string][]byte, error) { return python.GeneratePackage(tool, pkg, nil, nil) },
}

func load(path string) (*schema.Package, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, err
	}
	return schema.ImportSpec(spec, nil, schema.NewNullLoader(), schema.ValidationOptions{})
}

func generate(schemaPath, language, folder string) error {
	// A generator leaves its marks on the package, so each gets its own.
	pkg, err := load(schemaPath)
	if err != nil {
		return err
	}
	files, err := generators[language](pkg)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	fmt.Printf("%s: %d files\n", folder, len(files))
	return nil
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: sdkgen SCHEMA.json FOLDER")
	}
	for language := range generators {
		if err := generate(os.Args[1], language, filepath.Join(os.Args[2], language)); err != nil {
			log.Fatalf("%s: %v", language, err)
		}
	}
}
