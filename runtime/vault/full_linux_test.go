package vault_test

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
)

func TestAFullDiskLeavesTheOldVault(t *testing.T) {
	home := t.TempDir()
	v := open(t, home, vault.Config{Keyring: newRing()})
	put(t, v, session, "old")

	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 512 << 10, Max: usual.Max}))
	err := v.Put(t.Context(), session, "", vault.Secret{Value: strings.Repeat("x", 1<<20)})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	refused(t, err, types.Internal, "unchanged", "the disk has room")
	holds(t, v, session, "old")
	if files, _ := filepath.Glob(filepath.Join(home, vault.FileName+"*")); len(files) != 1 {
		t.Errorf("left behind: %v", files)
	}
}
