package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

type validation struct {
	Status  types.Code      `json:"status"`
	File    string          `json:"file"`
	Site    string          `json:"site"`
	Actions int             `json:"actions"`
	Issues  []types.Problem `json:"issues"`
	Notes   []string        `json:"notes,omitempty"`
}

func (a *app) validate(_ context.Context, _ *cli.Command, args []string) error {
	data, err := text.ReadFile(args[0], spec.MaxBytes)
	if args[0] == "-" {
		data, err = text.ReadAll("standard input", a.Stdin, spec.MaxBytes)
	}
	if err != nil {
		return err
	}
	s, err := policy.LoadNew(data)
	if s == nil {
		return err
	}
	v := validation{
		Status:  types.CodeOf(err),
		File:    args[0],
		Site:    s.Site.Name,
		Actions: len(s.Operations),
		Issues:  []types.Problem{},
	}
	if err != nil {
		v.Issues = types.AsError(err).Issues
	}
	for i := 0; err == nil && i < len(s.Operations); i++ {
		if action := health.Describe(s, &s.Operations[i]); action.Reclassified != "" {
			v.Notes = append(v.Notes, action.Action+" is declared a read, but counts as a change: "+action.Reclassified)
		}
	}
	if a.json {
		return a.finish(v, v.Status.Exit())
	}
	for _, issue := range v.Issues {
		a.out.Line(console.Bad.Of("problem"), ": ", issue)
	}
	for _, note := range v.Notes {
		a.out.Line(console.Caution.Of("note"), ": ", note)
	}
	if err == nil {
		a.out.Line(console.Good.Of("ok"), ": ", v.File, " defines ", v.Site, " with ", text.Count(v.Actions, "action"))
	}
	return exitWith(v.Status.Exit())
}

// finish prints v as JSON, and ends the command with status.
func (a *app) finish(v any, status int) error {
	if err := a.out.JSON(v); err != nil {
		return err
	}
	return exitWith(status)
}
