//go:build unix

package runtime_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/itda-go/itda/runtime"
)

func TestTheDataDirectoryIsPrivateUnderALooseUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	w := newWorld(t, withAuth("kind: browser"), pdf(200, "%PDF"), func(c *runtime.Config) {
		must(t, os.Chmod(c.Home, 0o777))
		must(t, os.WriteFile(filepath.Join(c.Home, "itda.db"), nil, 0o666))
	})
	w.login("a", "", "sid=1")
	w.ok(runtime.Request{Action: "fetch"})
	must(t, filepath.Walk(w.config.Home, func(path string, info fs.FileInfo, err error) error {
		equal(t, "what others may do with "+path, info.Mode().Perm()&0o077, 0)
		return err
	}))
}
