package files

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"

	"pram/lang/diag"
)

// CheckOutputs is CheckOutput for each path that is not empty, no two of which may be the same.
func CheckOutputs(paths, inputs []string) error {
	taken := map[string]bool{}
	for _, path := range paths {
		if path == "" {
			continue
		}
		whole, _ := filepath.Abs(path) // without a working folder, the write itself fails
		if taken[whole] {
			return diag.Misuse("two of the files to write are the same file, %s", path)
		}
		taken[whole] = true
		if err := CheckOutput(path, inputs); err != nil {
			return err
		}
	}
	return nil
}

// CheckOutput refuses a path that Write would refuse, so that a long job can fail before it starts.
func CheckOutput(path string, inputs []string) error {
	if path == Stdin {
		return failure("write", path, errors.New("that name stands for standard input")).Hint("name a file")
	}
	target, err := os.Stat(path)
	if err != nil {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return failure("write", path, err)
		}
		return nil
	}
	if target.IsDir() {
		return failure("write", path, errors.New("it is a folder"))
	}
	for _, input := range inputs {
		if source, err := stat(input); err == nil && os.SameFile(source, target) {
			return failure("write", path, errors.New("it is an input of this command")).Hint("choose another name")
		}
	}
	return nil
}

func stat(path string) (os.FileInfo, error) {
	if path == Stdin {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

// Write makes or replaces a file with what fill writes. Until all of that is on the disk, any
// old file stays as it was. The file may not be one of the inputs, under any name.
func Write(path string, inputs []string, fill func(io.Writer) error) error {
	if err := CheckOutput(path, inputs); err != nil {
		return err
	}
	store := replace
	if old, err := os.Stat(path); err == nil && !old.Mode().IsRegular() {
		store = stream
	}
	err := store(path, fill)
	if _, known := errors.AsType[*diag.Error](err); err == nil || known {
		return err
	}
	return failure("write", path, err)
}

// WriteText is Write for a text that is at hand.
func WriteText(path string, inputs []string, text string) error {
	return Write(path, inputs, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// stream writes to a pipe or device, which must not be replaced.
func stream(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(buffered(file, fill), file.Close())
}

func replace(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// os.CreateTemp would hide a new file from the group and others, whatever the umask.
	name := filepath.Join(filepath.Dir(path), fmt.Sprintf(".pram-%x.tmp", rand.Uint64()))
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(name)
	if err := cmp.Or(copyMode(draft, path), buffered(draft, fill), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(name, path)
}

// copyMode keeps a private file private when it is replaced.
func copyMode(draft *os.File, path string) error {
	if old, err := os.Stat(path); err == nil {
		return draft.Chmod(old.Mode().Perm())
	}
	return nil
}

func buffered(file io.Writer, fill func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, 64<<10)
	return cmp.Or(fill(buffer), buffer.Flush())
}
