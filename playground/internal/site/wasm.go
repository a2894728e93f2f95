package site

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// MaxHeap is all the memory that a worker can get, whatever the limits of a run fail to count.
const MaxHeap = 1 << 30

// compile builds one of the commands in internal/wasm, and compresses it, which a server may not do.
func compile(ctx context.Context, name string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "pram-playground")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	// Inlining everywhere would add a sixth to the download, so only the code in which runs spend their time has it.
	args := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-gcflags=all=-l"}
	for _, hot := range []string{"pram/machine/...", "pram/emulate/...", "runtime", "internal/...", "math/...", "sync/...", "slices", "cmp"} {
		args = append(args, "-gcflags="+hot+"=")
	}
	for _, generator := range []string{"code", "compiled", "wasm"} { // these mostly work before a run
		args = append(args, "-gcflags=pram/machine/internal/"+generator+"=-l")
	}
	output := filepath.Join(folder, name)
	if _, err := goCommand(ctx, []string{"GOOS=js", "GOARCH=wasm"}, append(args, "-o", output, "pram/playground/internal/wasm/"+name)...); err != nil {
		return nil, err
	}
	module, err := os.ReadFile(output)
	if err != nil {
		return nil, err
	}
	if module, err = rewrite(module); err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, 8) // the level is valid; 9 takes far longer, for nothing
	_, err = packer.Write(module)
	err = errors.Join(err, packer.Close())
	return packed.Bytes(), err
}

var errUnknownModule = errors.New("this release of Go lays out a module's memory in an unknown way")

// rewrite changes the two sections of a module for which Go's linker has no flags.
func rewrite(module []byte) (_ []byte, err error) {
	const header, memorySection, dataSection = 8, 5, 11
	changed := slices.Clone(module[:header])
	for rest := bytes.NewBuffer(module[header:]); rest.Len() > 0 && err == nil; {
		id := rest.Next(1)[0]
		section := rest.Next(number(rest))
		switch id {
		case memorySection:
			section, err = capMemory(section)
		case dataSection:
			section, err = joinData(bytes.NewBuffer(section))
		}
		changed = append(binary.AppendUvarint(append(changed, id), uint64(len(section))), section...)
	}
	return changed, err
}

func number(from *bytes.Buffer) int {
	n, width := binary.Uvarint(from.Bytes())
	from.Next(width)
	return int(n)
}

// capMemory adds the maximum that the linker leaves open.
func capMemory(section []byte) ([]byte, error) {
	const pageSize = 64 << 10
	firstSize, ok := bytes.CutPrefix(section, []byte{1, 0}) // one memory, with no maximum
	if !ok {
		return nil, errUnknownModule
	}
	return binary.AppendUvarint(append([]byte{1, 1}, firstSize...), MaxHeap/pageSize), nil
}

// joinData makes one segment of the data. The linker cuts it up at each run of zeros, but zeros compress far
// better than the addresses of the pieces do.
func joinData(section *bytes.Buffer) ([]byte, error) {
	const active, constant, end = 0, 0x41, 0x0b
	var image []byte
	for range number(section) {
		start, address, closing := section.Next(2), number(section), section.Next(1)
		if !bytes.Equal(start, []byte{active, constant}) || closing[0] != end {
			return nil, errUnknownModule
		}
		data := section.Next(number(section))
		image = append(image, make([]byte, max(0, address+len(data)-len(image)))...)
		copy(image[address:], data)
	}
	return append(binary.AppendUvarint([]byte{1, active, constant, 0, end}, uint64(len(image))), image...), nil
}
