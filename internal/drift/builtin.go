package drift

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/oblige/oblige/internal/proof"
)

//go:embed locks/*.lock
var embedded embed.FS

// SourceFile is the name of the file in an obligation's source, without directory or line.
func SourceFile(source string) string {
	file, _, _ := strings.Cut(path.Base(filepath.ToSlash(source)), ":")
	return file
}

// Locked reports whether the file in an obligation's source has a built-in lock.
func Locked(source string) bool {
	_, err := fs.Stat(embedded, "locks/"+SourceFile(source)+Extension)
	return err == nil
}

// Builtin finds the built-in lock of a proof, and the proof's usual name. A copy
// under another name is known by having most of the lock's statements. The lock
// is nil if there is none.
func Builtin(f *proof.File) (name string, lock *Lock, err error) {
	files, err := embedded.ReadDir("locks")
	if err != nil {
		return "", nil, err
	}
	for _, file := range files {
		text, err := embedded.ReadFile("locks/" + file.Name())
		if err != nil {
			return "", nil, err
		}
		lock, err := readLock(file.Name(), bytes.NewReader(text))
		if err != nil {
			return "", nil, err
		}
		if name := strings.TrimSuffix(file.Name(), Extension); name == filepath.Base(f.Path) || lock.resembles(f) {
			return name, lock, nil
		}
	}
	return filepath.Base(f.Path), nil, nil
}

func (l *Lock) resembles(f *proof.File) bool {
	locked := map[string]bool{}
	for _, e := range l.entries {
		if e.kind.IsStatement() {
			locked[e.name] = true
		}
	}
	shared := 0
	for d := range f.Statements() {
		if locked[d.Name] {
			shared++
		}
	}
	return 2*shared > len(locked)
}
