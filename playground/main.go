// Command playground builds the playground, a static site, and serves it on localhost or writes it to a folder.
//
// The site's pages are in page, and its Go code, which runs as WebAssembly, in internal.
// docs/contributors/architecture.md describes both.
package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"

	"github.com/alecthomas/kong"

	"pram/playground/internal/site"
)

type command struct {
	Port int    `default:"8080" help:"Serve on this port of localhost. 0 picks a free one."`
	Out  string `placeholder:"FOLDER" help:"Write the site to a new folder, and do not serve it."`
}

func main() {
	parser := kong.Parse(new(command), kong.Name("go run ./playground"), kong.Description("Build pram's playground, and serve it."))
	parser.FatalIfErrorf(parser.Run())
}

func (c *command) Run() error {
	if c.Out != "" {
		return write(c.Out)
	}
	listener, err := net.Listen("tcp", fmt.Sprint("localhost:", c.Port))
	if err != nil {
		return fmt.Errorf("%w; choose another with --port", err)
	}
	fmt.Println("Building the playground. The first time takes a minute or two.")
	built, err := site.Build(context.Background())
	if err != nil {
		return err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	fmt.Printf("Open http://localhost:%s in a browser. Ctrl-C stops the server.\n", port)
	return http.Serve(listener, http.FileServerFS(built))
}

func write(folder string) error {
	if entries, _ := os.ReadDir(folder); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder", folder)
	}
	built, err := site.Build(context.Background())
	if err != nil {
		return err
	}
	return os.CopyFS(folder, built)
}
