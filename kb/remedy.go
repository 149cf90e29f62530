package kb

import (
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// A Remedy is the next step for a [Gap], for a person and for an agent. It never
// calls a change.
type Remedy struct {
	Command   string            `json:"command"`
	Tool      string            `json:"tool"`
	Arguments map[string]string `json:"arguments"`
}

type remedies struct {
	site   string
	toolOf func(action string) string
}

func (r remedies) onSite(verb, tool string) Remedy {
	return Remedy{"itda " + verb + " " + r.site, tool, map[string]string{"site": r.site}}
}

func (r remedies) check() Remedy { return r.onSite("check", "itda_check") }

func (r remedies) manage(verb string) Remedy {
	remedy := r.onSite(verb, "itda_manage")
	remedy.Arguments["action"] = verb
	return remedy
}

// describe shows one action, or the site if that is "".
func (r remedies) describe(action string) Remedy {
	remedy := r.onSite("describe", "itda_sites")
	if action != "" {
		remedy.Command += "." + action
	}
	return remedy
}

func (r remedies) call(read *spec.Operation) Remedy {
	name := r.site + "." + read.Name
	command := "itda call " + name
	for _, input := range read.RequiredInputs() {
		command += " --" + input + " " + strings.ToUpper(input)
	}
	command += " --json"
	if r.toolOf != nil && r.toolOf(read.Name) != "" {
		return Remedy{command, r.toolOf(read.Name), map[string]string{}}
	}
	return Remedy{command, "itda_call", map[string]string{"action": name}}
}

// try runs a read: in a check, unless a check would skip it.
func (r remedies) try(read *spec.Operation) Remedy {
	if len(read.RequiredInputs()) > 0 || read.Format() == spec.FormatFile {
		return r.call(read)
	}
	return r.check()
}

func (r remedies) mend(read *spec.Operation, last types.Code) Remedy {
	switch last {
	case types.AuthRequired:
		return r.onSite("login", "itda_login")
	case types.ResponseMismatch, types.QueryFailed:
		return r.manage("refresh")
	}
	return r.try(read)
}
