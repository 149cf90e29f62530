package cli_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/itda-go/itda/cli"
)

// TestMain puts this binary on the PATH as itda, the whole program.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"itda": cli.Main})
}
