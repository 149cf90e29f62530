package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
)

// review shows p, and asks until the person has said yes or no.
func (a *app) review(ctx context.Context, p *approval.Approval) (approval.Answer, error) {
	a.prompts().Line()
	a.prompts().Text(p.Review())
	if hint := otherAnswers(p); hint != "" {
		a.prompts().Line(console.Faint.Of(hint))
	}
	answer := approval.Answer{Shown: p.Fingerprint()}
	for {
		line, err := a.in.Reply(ctx, reviewQuestion(p, answer.LeaveOut))
		if err != nil {
			return answer, err
		}
		switch word, rest := firstWord(line); {
		case console.IsYes(line):
			answer.Yes = true
			return answer, nil
		case word == "r" && rest == "":
			a.prompts().Text(p.RawRequest())
		case word == "n", word == "no", line == "", !p.IsBatch():
			if word == "n" || word == "no" {
				answer.Reason = rest
			}
			return answer, nil
		case word == "skip", word == "keep":
			answer.LeaveOut = a.chooseItems(p, answer.LeaveOut, word == "skip", rest)
		default: // a slip should not cost the review of many records
			a.prompts().Line("Answer y or n, or first skip and the numbers to leave out.")
		}
	}
}

func otherAnswers(p *approval.Approval) string {
	switch {
	case p.IsBatch():
		return "Answer skip 2 5-7 to leave some out, r to see the raw requests, or n and a reason for the agent."
	case p.Difference != nil:
		return "Answer r to see the raw request, or n and a reason for the agent."
	}
	return "" // its request is the last line, and stays beside the question
}

func reviewQuestion(p *approval.Approval, leftOut []int) string {
	switch {
	case !p.IsBatch():
		return "Let this be sent, once?"
	case len(leftOut) == 0:
		return fmt.Sprintf("Let all %d be sent, once each?", p.Size)
	}
	return fmt.Sprintf("Let the other %d of %d be sent, once each?", p.Size-len(leftOut), p.Size)
}

// firstWord parts "No, not today" into "no" and "not today".
func firstWord(line string) (word, rest string) {
	rest = strings.TrimLeftFunc(line, unicode.IsLetter)
	return strings.ToLower(strings.TrimSuffix(line, rest)), strings.TrimLeft(rest, " \t,.:;")
}

// chooseItems adds the typed numbers to leftOut, or takes them from it, and says what that leaves.
func (a *app) chooseItems(p *approval.Approval, leftOut []int, leave bool, typed string) []int {
	numbers, err := p.ParseNumbers(typed)
	if e := types.AsError(err); e != nil {
		a.prompts().Line(e.Message, "; ", e.Remedy, ".")
		return leftOut
	}
	leftOut = slices.DeleteFunc(leftOut, func(n int) bool { return slices.Contains(numbers, n) })
	if leave {
		leftOut = slices.Sorted(slices.Values(append(leftOut, numbers...)))
	}
	for _, n := range leftOut {
		a.prompts().Linef("Left out: %d. %s", n, p.Items[n-1].Headline())
	}
	if len(leftOut) > 0 {
		a.prompts().Line(console.Faint.Of("Answer keep and a number to put one back."))
	}
	return leftOut
}
