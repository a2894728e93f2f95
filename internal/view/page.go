package view

import (
	"bytes"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"path"
)

//go:embed page
var pageFiles embed.FS

// writePage fills page/index.html with the styles, the modules and the recording. An import map
// leads from each module's path to its text, so the files are served as they were written.
// encoding/json escapes "<", so nothing in the recording can end its element.
func writePage(w io.Writer, r *recording) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	modules := map[string]string{}
	var styles, template []byte
	err = fs.WalkDir(pageFiles, "page", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := pageFiles.ReadFile(name)
		switch path.Ext(name) {
		case ".js":
			modules[name] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(text)
		case ".css":
			styles = append(styles, text...)
		case ".html":
			template = text
		}
		return err
	})
	if err != nil {
		return err
	}
	imports, err := json.Marshal(map[string]any{"imports": modules})
	if err != nil {
		return err
	}
	head, tail, _ := bytes.Cut(template, []byte("<!-- embedded -->"))
	_, err = fmt.Fprintf(w, `%s<style>%s</style>
<script type="importmap">%s</script>
<script type="application/json" id="recording">%s</script>%s`, head, styles, imports, data, tail)
	return err
}
