package cli

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

func (a *app) keepingCommands() []*cli.Command {
	return []*cli.Command{{
		Name:          "check",
		Category:      groupKeep,
		ArgsUsage:     "[site]",
		Action:        a.with(a.check),
		ShellComplete: a.completeSites,
		Usage:         "run every read that needs no input, and give a verdict",
		Description:   examples("itda check board", "itda check --all"),
		Flags:         []cli.Flag{toggle("all", "check every site, a line each"), accountFlag(), jsonFlag()},
	}, {
		Name:          "refresh",
		Category:      groupKeep,
		ArgsUsage:     "<site>",
		Action:        a.with(a.refresh),
		ShellComplete: a.completeSites,
		Usage:         "draft a changed site again, keeping your edits",
		Description:   examples("itda refresh board"),
		Flags:         []cli.Flag{traceFlag(), yesFlag()},
	}, {
		Name:          "fsck",
		Category:      groupKeep,
		ArgsUsage:     "[site]",
		Action:        a.with(a.fsck),
		ShellComplete: a.completeSites,
		Usage:         "list what is worth a look, sending nothing",
		Description:   examples("itda fsck board"),
		Flags:         []cli.Flag{jsonFlag()},
	}, {
		Name:          "resume",
		Category:      groupKeep,
		ArgsUsage:     "<site>",
		Action:        a.with(a.resume),
		ShellComplete: a.completeSites,
		Usage:         "end a site's pauses",
		Description:   examples("itda resume board"),
		Flags:         []cli.Flag{accountFlag()},
	}, {
		Name:        "doctor",
		Category:    groupKeep,
		Action:      takes(a.doctor),
		Usage:       "examine the data directory, secrets, browser and clients",
		Description: examples("itda doctor"),
		Flags:       []cli.Flag{jsonFlag()},
	}}
}

func (a *app) check(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	if c.Bool("all") && args[0] != "" {
		return usage(c, "--all cannot go with a site")
	}
	report, err := m.Health().Check(ctx, args[0], c.String("account"), a.checking)
	switch a.err.Clear(); {
	case err != nil:
		return err
	case a.json:
		return a.finish(report, report.Verdict.Exit())
	case args[0] != "":
		return a.showReport(report)
	case len(report.Sites) == 0:
		a.err.Line("No site is installed.")
	}
	var rows [][]any
	for _, site := range report.Sites {
		rows = append(rows, []any{site.Site, status(string(site.Verdict)), site.Hint})
	}
	a.out.Table(nil, rows, 0, 2)
	return exitWith(report.Verdict.Exit())
}

func (a *app) checking(r health.Result) {
	a.err.Status("Checking " + r.Site + "; last: " + r.Action + " " + string(r.Status))
}

// status colours a word that says how something went.
func status(word string) console.Styled {
	switch word {
	case "ok", "approved", "used", "started":
		return console.Good.Of(word)
	case "skipped":
		return console.Faint.Of(word)
	case "note", "pending", "approval_required", "approval_pending":
		return console.Caution.Of(word)
	}
	return console.Bad.Of(word)
}

func (a *app) showReport(report *health.Report) error {
	var rows [][]any
	counts := map[types.Code]int{}
	for _, r := range report.Results {
		if counts[r.Status]++; r.DurationMS != nil {
			r.Detail = fmt.Sprintf("HTTP %d %d ms", r.UpstreamStatus, *r.DurationMS)
		}
		rows = append(rows, []any{r.Site + "." + r.Action, status(string(r.Status)), r.Detail})
	}
	a.err.Clear()
	a.out.Table(nil, rows, 0, 1, 2)
	a.out.Line("verdict  ", status(string(report.Verdict)), ": ", report.Sites[0].Hint)
	a.out.Line()
	a.out.Linef("%d ok, %d failed, %d skipped.",
		counts[types.OK], len(rows)-counts[types.OK]-counts[health.Skipped], counts[health.Skipped])
	return exitWith(report.Verdict.Exit())
}

func (a *app) refresh(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	plan, err := m.PlanRefresh(ctx, args[0], consent(c), a.person())
	if err != nil {
		return err
	}
	if !plan.Changed() {
		a.out.Line("Nothing would change.")
		a.out.Line("verdict  ", status(string(plan.Before.Verdict)), ": ", plan.Before.Hint)
		return exitWith(plan.Before.Verdict.Exit())
	}
	a.out.Line("What would change:")
	for _, line := range plan.Lines {
		a.out.Line("    ", line)
	}
	write := c.Bool("yes")
	if !write && !a.in.IsTerminal() {
		return types.Errorf(types.NeedsConfirmation, "nothing was written").
			Fix("run `itda refresh %s -y` to write these changes", plan.Site)
	} else if !write {
		if write, err = a.in.Confirm(ctx, "Write these changes to "+plan.Site+"?", false); err != nil {
			return err
		}
	}
	if !write {
		return types.Errorf(types.Declined, "you said no, so nothing was written").
			Fix("run it again if you change your mind")
	}
	report, err := m.ApplyRefresh(ctx, plan, a.checking)
	if a.err.Clear(); err != nil {
		return err
	}
	a.out.Linef("Updated %s; the definition before it is spec.yaml.bak.", plan.Site)
	return a.showReport(report)
}

func (a *app) fsck(ctx context.Context, m *setup.Manager, _ *cli.Command, args []string) error {
	report, err := m.Health().Fsck(ctx, args[0])
	if err != nil {
		return err
	}
	for _, site := range report.Sites {
		mcp.NameTools(site.Gaps)
	}
	exit := 0
	if report.Status != string(types.OK) {
		exit = 1
	}
	if a.json {
		return a.finish(report, exit)
	}
	if len(report.Sites) == 0 {
		a.err.Line("No site is installed.")
	}
	for _, site := range report.Sites {
		if len(site.Gaps) == 0 {
			a.out.Line(console.Bold.Of(site.Site), ": nothing to look at")
		} else {
			a.out.Line(console.Bold.Of(site.Site), ": ", len(site.Gaps), " to look at")
		}
		for _, gap := range site.Gaps {
			a.showGap(fmt.Sprintf("%d %s: ", gap.Priority, gap.Rule), gap)
		}
	}
	return exitWith(exit)
}

func (a *app) showGap(label string, gap kb.Gap) {
	a.out.Line("  ", label, gap.Reason)
	a.out.Line("    ", console.Faint.Of("fix: "), gap.Remedy.Command)
}

func (a *app) resume(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	if err := m.Resume(ctx, args[0], c.String("account")); err != nil {
		return err
	}
	a.out.Linef("Resumed %s.", args[0])
	return nil
}

type diagnosis struct {
	Status  string           `json:"status"`
	Version string           `json:"version"`
	Home    string           `json:"home"`
	Checks  []health.Finding `json:"checks"`
}

func (a *app) doctor(ctx context.Context, _ *cli.Command, _ []string) error {
	config, err := a.config()
	if err != nil {
		return err
	}
	d := diagnosis{string(types.OK), types.Version, config.Runtime.Home, append(health.Doctor(ctx, config), a.examineClients()...)}
	var rows [][]any
	problems := 0
	for _, f := range d.Checks {
		if rows = append(rows, []any{status(f.Status), f.Subject, f.Detail}); f.Remedy != "" {
			rows = append(rows, []any{"", "", "fix: " + f.Remedy})
		}
		if f.Status == health.Problem {
			d.Status = "problems"
			problems++
		}
	}
	if a.json {
		return a.finish(d, min(problems, 1))
	}
	a.out.Table(nil, rows, 1, 2)
	a.out.Linef("itda %s: %s.", d.Version, text.Count(problems, "problem"))
	return exitWith(min(problems, 1))
}
