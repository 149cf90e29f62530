package chrome

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
)

// HelperArg is the first argument of a helper process. The second is its role.
const HelperArg = "__browser"

// The roles of a helper process.
const (
	Supervisor = "supervisor"
	Worker     = "worker"
)

// Serving is set once this process has taken up its role as a helper.
var Serving bool

// Helper returns the command that runs executable in a role. It outlives the
// terminal, and inherits none of the secrets in the environment.
func Helper(executable, role string, args ...string) (*exec.Cmd, error) {
	// A program that ignores HelperArg would start copies of itself without end.
	if !Serving && len(os.Args) > 1 && os.Args[1] == HelperArg {
		return nil, HelperFailed(errors.New("it ran as an ordinary program"))
	}
	cmd := exec.Command(executable, append([]string{HelperArg, role}, args...)...)
	cmd.SysProcAttr = detached()
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "ITDA_SECRET__") || strings.HasPrefix(variable, "ITDA_VAULT_")
	})
	return cmd, nil
}

// HelperFailed reports a helper process that did not take up its role.
func HelperFailed(cause error) error {
	return types.Errorf(types.Internal, "the browser's helper process did not start: %w", cause).
		Fix("%s; in a Go program, name as the helper an executable whose main calls browser.Serve first",
			remedy.Run("doctor"))
}
