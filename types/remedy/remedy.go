// Package remedy is what to do next, as data.
//
// Give a [Step] to an error's Fix as an argument for %s. It reads as a command to
// run, and an interface that has a better way, such as an MCP tool, words it
// anew. So nothing below the interfaces spells a command or knows a tool.
package remedy

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// A Step is one thing that itda can be asked to do.
type Step struct {
	Verb    string // a command's name, such as login
	Site    string
	Action  string
	Account string // empty for the default one
	Address string

	words []string // any others, already quoted
}

// Run returns the step with this verb and nothing else, such as "doctor".
func Run(verb string) Step { return Step{Verb: verb} }

// Login signs an account in to a site.
func Login(site, account string) Step { return Step{Verb: "login", Site: site}.As(account) }

// Check tries a site's reads.
func Check(site string) Step { return Step{Verb: "check", Site: site} }

// Refresh drafts a site again.
func Refresh(site string) Step { return Step{Verb: "refresh", Site: site} }

// Resume ends a site's pause.
func Resume(site string) Step { return Step{Verb: "resume", Site: site} }

// Remove deletes a site.
func Remove(site string) Step { return Step{Verb: "remove", Site: site} }

// List lists a site's actions, or the sites if site is "".
func List(site string) Step { return Step{Verb: "ls", Site: site} }

// Describe shows an action, or the site if action is "".
func Describe(site, action string) Step { return Step{Verb: "describe", Site: site, Action: action} }

// Call calls an action.
func Call(site, action string) Step { return Step{Verb: "call", Site: site, Action: action} }

// Approve asks the person about a change.
func Approve(id string) Step { return Run("approve").With(id) }

// Setup adds the site at address. An empty one is for the person to fill in.
func Setup(address string) Step { return Run("setup").at(address) }

// Record drafts from the person's use of the site at address. An empty one is
// for the person to fill in.
func Record(address string) Step { return Run("record").at(address) }

// Extend adds the actions at address to an installed site. An empty one is for
// the person to fill in.
func Extend(site, address string) Step { return Step{Verb: "extend", Site: site}.at(address) }

func (s Step) at(address string) Step {
	if address == "" {
		return s.Blank("address")
	}
	s.Address = address
	return s
}

// As returns s for an account.
func (s Step) As(account string) Step {
	if account != "default" {
		s.Account = account
	}
	return s
}

// With returns s with more arguments. Each stays one word, whatever it holds.
func (s Step) With(args ...string) Step {
	for _, arg := range args {
		s.words = append(slices.Clip(s.words), shellescape.Quote(arg))
	}
	return s
}

// Blank returns s with one more argument, which the person fills in.
func (s Step) Blank(name string) Step {
	s.words = append(slices.Clip(s.words), "<"+name+">")
	return s
}

// IsPlain reports whether s has no arguments besides its fields.
func (s Step) IsPlain() bool { return len(s.words) == 0 }

// Command returns s as it is typed in a POSIX shell.
func (s Step) Command() string {
	words := []string{"itda", s.Verb}
	switch {
	case s.Action != "":
		words = append(words, shellescape.Quote(s.Site+"."+s.Action))
	case s.Site != "":
		words = append(words, shellescape.Quote(s.Site))
	}
	if s.Address != "" {
		words = append(words, shellescape.Quote(s.Address))
	}
	if s.Account != "" {
		words = append(words, "--account", shellescape.Quote(s.Account))
	}
	return strings.Join(append(words, s.words...), " ")
}

// String returns s as a clause of a sentence: run `itda login wiki`.
func (s Step) String() string { return "run `" + s.Command() + "`" }

// Advice is a step as a report shows it. Package mcp fills in Tool and Arguments.
type Advice struct {
	Step      Step              `json:"-"`
	Command   string            `json:"command"`
	Tool      string            `json:"tool"`
	Arguments map[string]string `json:"arguments"`
}

// Advice returns s for a report.
func (s Step) Advice() Advice { return Advice{Step: s, Command: s.Command()} }
