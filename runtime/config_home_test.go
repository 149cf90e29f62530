package runtime

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnWindowsOnlyAnExistingHomeRoams(t *testing.T) {
	env := map[string]string{"LOCALAPPDATA": t.TempDir(), "APPDATA": t.TempDir()}
	isIn := func(folder string) {
		t.Helper()
		got := defaultHome("windows", func(name string) string { return env[name] })
		if want := filepath.Join(env[folder], "itda"); got != want {
			t.Errorf("the data directory is %s, want %s", got, want)
		}
	}
	isIn("LOCALAPPDATA")
	if err := os.Mkdir(filepath.Join(env["APPDATA"], "itda"), 0o700); err != nil {
		t.Fatal(err)
	}
	isIn("APPDATA")
}
