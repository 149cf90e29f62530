// Package guard keeps 99designs/keyring away from D-Bus while it initialises.
//
// That library's init dials the session bus in every process: it starts a
// dbus-daemon if there is none, and never returns if the bus is silent. Go
// initialises packages in import-path order as their imports become ready, so
// this one runs first as long as it imports nothing that the library does not,
// and not os/exec, which the library needs and which sorts late.
package guard

import (
	"os"
	"strconv"
	"time"
)

const (
	// HelperArg is the first argument of the one process that may use the bus.
	HelperArg = "__keyring"
	// ExitSilent is the helper's exit status when its Deadline passes.
	ExitSilent = 124

	busVariable  = "DBUS_SESSION_BUS_ADDRESS"
	connectLimit = 4 * time.Second
)

// Deadline ends the helper process, even if its parent has died and it is stuck
// before main. It is nil in any other process.
var Deadline *time.Timer

var address, addressSet = os.LookupEnv(busVariable)

func init() {
	if len(os.Args) < 2 || os.Args[1] != HelperArg {
		_ = os.Setenv(busVariable, "disabled:")
		return
	}
	Deadline = time.AfterFunc(connectLimit, func() { os.Exit(ExitSilent) })
	if address == "" || address == "autolaunch:" {
		_ = os.Setenv(busVariable, "unix:path="+runtimeDir()+"/bus")
	}
}

// runtimeDir is where the user's bus is when nothing names it, as under an MCP
// client that passes on few variables.
func runtimeDir() string {
	if dir := os.Getenv("XDG_RUNTIME_DIR"); dir != "" {
		return dir
	}
	return "/run/user/" + strconv.Itoa(os.Getuid())
}

// Lift gives the environment its bus address back.
func Lift() {
	if addressSet {
		_ = os.Setenv(busVariable, address)
	} else {
		_ = os.Unsetenv(busVariable)
	}
}
