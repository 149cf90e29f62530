package home

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/itda-go/itda/runtime"
)

func TestAKilledWriteIsCompletedOrUndone(t *testing.T) {
	before := map[string]string{"spec.yaml": "old", SourcesFile: "old", CheckFile: "old"}
	after := map[string]string{"spec.yaml": "new", SourcesFile: "new"}
	for name, c := range map[string]struct{ left, want map[string]string }{
		"before the definition moved": {
			map[string]string{".pending/spec.yaml": "new", ".pending/" + SourcesFile: "new", ".pending/" + CheckFile: ""}, before,
		},
		"after the definition moved": {
			map[string]string{"spec.yaml": "new", ".pending/" + SourcesFile: "new", ".pending/" + CheckFile: ""}, after,
		},
		"after the sources moved": {
			map[string]string{"spec.yaml": "new", SourcesFile: "new", ".pending/" + CheckFile: ""}, after,
		},
	} {
		t.Run(name, func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			h, err := Open(Config{Runtime: runtime.Config{Home: t.TempDir()}})
			must(err)
			defer h.Close()
			dir := h.Sites.Dir("board")
			must(os.MkdirAll(filepath.Join(dir, pendingFolder), 0o700))
			for _, files := range []map[string]string{before, c.left} {
				for file, text := range files {
					must(os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600))
				}
			}
			must(h.FinishWrite("board"))
			files, err := os.ReadDir(dir)
			must(err)
			got := map[string]string{}
			for _, file := range files {
				text, err := os.ReadFile(filepath.Join(dir, file.Name()))
				must(err)
				got[file.Name()] = string(text)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
