package clients

import (
	"maps"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// A Request says what to install where.
type Request struct {
	Client     string   // one of [Names]
	Executable string   // itda's path
	Args       []string // what follows "mcp"
	DryRun     bool     // write nothing
}

// An Outcome is what an install did or, in a dry run, would do.
type Outcome string

// The outcomes.
const (
	Added     Outcome = "added"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Manual    Outcome = "manual" // the person must run [Result.Command]
)

// A Result describes an install.
type Result struct {
	Outcome Outcome
	Title   string   // the client's
	Path    string   // of its config
	Content []byte   // the config afterwards
	Backup  string   // where the config before it was saved, if it was
	Command string   // for Manual
	Passed  []string // the names of the settings handed to the server
	LeftOut []string // and of those that are not, because they hold a secret
}

// codexTimeout, in seconds, outlasts a form that waits for the person. Codex's own is 60.
const codexTimeout = 360

// An entry is how a client starts a server.
type entry struct {
	Command string            `json:"command" toml:"command"`
	Args    []string          `json:"args" toml:"args"`
	Env     map[string]string `json:"env" toml:"env"`

	// Only Codex has these.
	Inherited []any `json:"-" toml:"env_vars"`         // the variables that it passes on
	Timeout   any   `json:"-" toml:"tool_timeout_sec"` // a whole number or not
}

// Install makes a client start itda as an MCP server. An entry that is already
// there takes the executable and any arguments and settings given now, and keeps
// the rest; so a second run changes nothing.
func (c Computer) Install(r Request) (Result, error) {
	app, err := c.client(r.Client)
	if err != nil {
		return Result{}, err
	}
	env, leftOut := c.settings()
	wanted := entry{Command: c.absolute(r.Executable), Args: append([]string{"mcp"}, r.Args...), Env: env}
	if app.name == "codex" {
		wanted.Inherited, wanted.Timeout = c.desktopVariables(), codexTimeout
	}
	result := Result{
		Outcome: Added,
		Title:   app.title,
		Path:    app.path,
		Passed:  slices.Sorted(maps.Keys(env)),
		LeftOut: leftOut,
	}
	if app.managed {
		result.Outcome, result.Command = Manual, claudeCommand(wanted)
		return result, nil
	}
	file, err := app.open()
	if err != nil {
		return Result{}, err
	}
	if old := file.entry; old != nil {
		if !old.direct() {
			if len(r.Args) > 0 {
				return Result{}, types.Errorf(types.Conflict, "%s starts itda in a way of its own", app.path).
					Fix("add the options to that entry by hand, or remove it and run this again")
			}
			wanted, result.Passed = entry{}, nil
		}
		if result.Outcome, wanted = Updated, wanted.beyond(old); wanted.empty() {
			result.Outcome, result.Content = Unchanged, file.saved
			return result, nil
		}
	}
	if result.Content, err = file.with(wanted); err == nil && !r.DryRun {
		result.Backup, err = file.replace(result.Content)
	}
	return result, err
}

// direct reports whether e starts itda itself, not a wrapper or a container.
func (e entry) direct() bool { return len(e.Args) > 0 && e.Args[0] == "mcp" }

func (e entry) empty() bool {
	return e.Command == "" && e.Args == nil && len(e.Env) == 0 && len(e.Inherited) == 0 && e.Timeout == nil
}

// beyond returns the parts of e that old lacks. With no options of its own, e
// leaves old's: dropping --site would widen what an agent can reach.
func (e entry) beyond(old *entry) entry {
	if e.Command == old.Command {
		e.Command = ""
	}
	if len(e.Args) == 1 || slices.Equal(e.Args, old.Args) {
		e.Args = nil
	}
	maps.DeleteFunc(e.Env, func(name, value string) bool { return old.Env[name] == value })
	e.Inherited = slices.DeleteFunc(e.Inherited, func(name any) bool { return slices.Contains(old.Inherited, name) })
	if old.Timeout != nil {
		e.Timeout = nil
	}
	return e
}

func claudeCommand(e entry) string {
	// The name goes first, or --env would take it for one more variable.
	words := []string{"claude", "mcp", "add", "--scope", "user", serverName}
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		words = append(words, "--env", name+"="+e.Env[name])
	}
	words = append(append(words, "--", e.Command), e.Args...)
	for i, word := range words {
		words[i] = text.Quote(word)
	}
	return strings.Join(words, " ")
}
