package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
)

// An advice is a remedy as the page words it.
type advice struct {
	Text  string
	Links []pageLink
}

type pageLink struct{ Text, Address string }

// advice puts the page's own way in place of each command that it has one for.
func (s *Server) advice(words string, steps []remedy.Step) advice {
	var links []pageLink
	for _, step := range steps {
		clause, to := s.wayTo(step)
		if clause == "" || !strings.Contains(words, step.String()) {
			continue
		}
		words = strings.NewReplacer(step.String()+" in a terminal", clause, step.String(), clause).Replace(words)
		if !slices.Contains(links, to) {
			links = append(links, to)
		}
	}
	return advice{sentence(words), links}
}

// wayTo returns how a step is taken on the page, and where. The clause is "" if it cannot be.
func (s *Server) wayTo(step remedy.Step) (clause string, to pageLink) {
	switch step.Verb {
	case "approve":
		return "answer under Waiting", pageLink{"Go to Waiting", s.at()}
	case "audit":
		return "look under Activity", pageLink{"Go to Activity", s.at("activity")}
	}
	button := map[string]string{
		"login": "Sign in", "check": "Check", "refresh": "Refresh", "resume": "Resume", "remove": "Remove",
		"extend": "Add actions",
	}[step.Verb]
	if button == "" || step.Site == "" {
		return "", pageLink{}
	}
	return fmt.Sprintf("choose “%s” on the page of %s", button, step.Site),
		pageLink{"Go to " + step.Site, s.at("sites", step.Site)}
}

// A span is a part of a text. Code is one that stood between backquotes.
type span struct {
	Text string
	Code bool
}

func spans(words string) []span {
	parts := strings.Split(words, "`")
	if unpaired := len(parts)%2 == 0; unpaired {
		return []span{{Text: words}}
	}
	all := make([]span, len(parts))
	for i, part := range parts {
		all[i] = span{part, i%2 == 1}
	}
	return all
}

// The tones, which are classes in the style sheet.
const (
	good    = "good"
	caution = "caution"
	bad     = "bad"
	quiet   = "quiet"
)

// tone returns that of a status, verdict or outcome.
func tone(status any) string {
	switch fmt.Sprint(status) {
	case "ok", "approved":
		return good
	case "skipped", "started", "rejected", "approval_required", "approval_pending", "approval_rejected":
		return quiet
	case "unknown", string(types.OutcomeUnknown), "signed_out":
		return caution
	}
	return bad
}

// plain spells a status as words.
func plain(status any) string { return strings.ReplaceAll(fmt.Sprint(status), "_", " ") }
