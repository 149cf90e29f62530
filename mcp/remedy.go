package mcp

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types/remedy"
)

// toolCall returns the tool that takes a step, with its arguments. The tool is ""
// for a step that only the person can take.
func toolCall(step remedy.Step) (tool string, arguments map[string]string) {
	arguments = map[string]string{}
	set := func(name, value string) {
		if value != "" {
			arguments[name] = value
		}
	}
	set("site", step.Site)
	set("account", step.Account)
	switch step.Verb {
	case "call":
		return "itda_call", map[string]string{"action": step.Site + "." + step.Action}
	case "check":
		return "itda_check", arguments
	case "login":
		return "itda_login", arguments
	case "ls", "describe":
		return "itda_sites", arguments
	case "refresh", "remove", "resume", "audit":
		set("action", step.Verb)
		return "itda_manage", arguments
	case "extend":
		if step.Address != "" {
			return "itda_setup", map[string]string{"url": step.Address, "name": step.Site, "extend": "true"}
		}
	case "record": // an agent's way to a site that shows little is through its docs
		return "itda_prepare", map[string]string{"op": "start", "url": step.Address}
	}
	return "", nil
}

// forAgent words the steps in a remedy for an agent, which has tools and no terminal.
func forAgent(text string, steps []remedy.Step) string {
	for _, step := range steps {
		if !strings.Contains(text, "ask the person to "+step.String()) { // as for an approval, whoever reads it
			text = strings.ReplaceAll(text, step.String(), agentWords(step))
		}
	}
	return text
}

func agentWords(step remedy.Step) string {
	byPerson := fmt.Sprintf("ask the person to %s in a terminal", step)
	if tool, _ := toolCall(step); tool == "" || !step.IsPlain() {
		return byPerson
	}
	if step.Verb == "login" { // a window cannot take a key
		return byPerson + ", or " + byTool(step) + " for a browser window"
	}
	return byTool(step)
}

func byTool(step remedy.Step) string {
	tool, arguments := toolCall(step)
	encoded, _ := json.Marshal(arguments) // strings always marshal
	return fmt.Sprintf("call %s %s", tool, encoded)
}

// NameTools adds to each gap's remedy the tool that an agent would call.
func NameTools(gaps []kb.Gap) {
	for i := range gaps {
		advice := &gaps[i].Remedy
		advice.Tool, advice.Arguments = toolCall(advice.Step)
	}
}

// NameOutcomeTools is [NameTools] for all the remedies of a setup.
func NameOutcomeTools(outcome *setup.Outcome) {
	NameTools(outcome.Gaps)
	if advice := outcome.Remedy; advice != nil {
		advice.Tool, advice.Arguments = toolCall(advice.Step)
	}
}

// nameTools is [NameTools], with an action's own tool where this server lists one.
func (s *server) nameTools(gaps []kb.Gap) {
	NameTools(gaps)
	for i := range gaps {
		advice := &gaps[i].Remedy
		if own := s.toolOf(advice.Step.Site, advice.Step.Action); own != "" && advice.Step.Verb == "call" {
			advice.Tool, advice.Arguments = own, map[string]string{}
		}
	}
}

func (s *server) nameOutcomeTools(outcome *setup.Outcome) {
	if outcome != nil {
		NameOutcomeTools(outcome)
		s.nameTools(outcome.Gaps)
	}
}
