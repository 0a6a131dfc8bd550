// Command decodejob reads a manifest strictly into Kubernetes' own Job type, and prints the Job as
// JSON. It is a module of its own so that xcheck does not depend on Kubernetes.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"

	batch "k8s.io/api/batch/v1"
	strict "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

func main() {
	manifest, err := io.ReadAll(os.Stdin)
	check(err)
	manifest, err = yaml.YAMLToJSONStrict(manifest)
	check(err)
	var job batch.Job
	faults, err := strict.UnmarshalStrict(manifest, &job)
	for _, fault := range append(faults, err) {
		check(fault)
	}
	check(json.NewEncoder(os.Stdout).Encode(job))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
