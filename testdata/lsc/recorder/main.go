// Command recorder asks lsc about every source under its arguments, so that the stand-in records them.
package main

import (
	"context"
	"log"
	"os"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/host/config"
	"xcheck/driver/host/inventory"
)

func main() {
	log.SetFlags(0)
	sources, err := inventory.Find(os.Args[1:], new(config.Config))
	if err != nil {
		log.Fatal(err)
	}
	for _, source := range sources {
		// Some fixtures are meant to fail, and the failure is recorded too.
		file, err := typescript.Open(context.Background(), source)
		if err == nil {
			_, err = lsc.Load(context.Background(), file, 0)
		}
		if err != nil {
			log.Print(err)
		}
	}
}
