package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

func (a *app) auditCommand() *cli.Command {
	return &cli.Command{
		Name:     "audit",
		Category: groupOversees,
		Action:   a.with(a.audit),
		Usage:    "show or verify the log of calls, approvals and changes",
		Description: examples(
			"itda audit --site board --limit 50",
			"itda audit --verify",
			"itda audit --checkpoint > checkpoint.txt",
			"itda audit --against checkpoint.txt",
		),
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "limit", Value: 20, Usage: "show this `many` records"},
			option("site", "show only this `site`"),
			toggle("verify", "check that no record was edited, removed or moved"),
			toggle("checkpoint", "print a signed note of how the log ends, to keep elsewhere"),
			option("against", "verify the log, and that it still holds what it did at the checkpoint in this `file`"),
			jsonFlag(),
		},
	}
}

func (a *app) audit(ctx context.Context, m *setup.Manager, c *cli.Command, _ []string) error {
	if err := atMostOne(c, "checkpoint", "against"); err != nil {
		return err
	}
	switch log := m.Runtime().AuditLog(); {
	case c.Bool("checkpoint"):
		return a.printCheckpoint(ctx, log)
	case c.Bool("verify") || c.IsSet("against"):
		return a.verifyLog(ctx, log, c)
	}
	return a.showLog(ctx, m, c)
}

func (a *app) printCheckpoint(ctx context.Context, log audit.Reader) error {
	checkpoint, err := log.Checkpoint(ctx)
	if err != nil || a.json {
		return a.printJSON(struct {
			Status     types.Code `json:"status"`
			Checkpoint string     `json:"checkpoint"`
		}{types.OK, string(checkpoint)}, err)
	}
	a.out.Text(string(checkpoint))
	return nil
}

type verification struct {
	Status  types.Code `json:"status"`
	Records int64      `json:"records"`
	Covered *int64     `json:"checkpoint_records,omitempty"`
}

func (a *app) verifyLog(ctx context.Context, log audit.Reader, c *cli.Command) error {
	v, err := verify(ctx, log, c)
	if err != nil || a.json {
		return a.printJSON(v, err)
	}
	a.out.Line(console.Good.Of("ok"), ": the audit log is verified; ",
		text.Count(int(v.Records), "record"), ", none edited, removed or moved")
	if v.Covered != nil {
		a.out.Linef("It still holds the checkpoint's %s.", text.Count(int(*v.Covered), "record"))
	}
	return nil
}

func verify(ctx context.Context, log audit.Reader, c *cli.Command) (verification, error) {
	if !c.IsSet("against") {
		records, err := log.Verify(ctx)
		return verification{Status: types.OK, Records: records}, err
	}
	checkpoint, err := text.ReadFile(c.String("against"), audit.MaxCheckpoint)
	if err != nil {
		return verification{}, err
	}
	records, covered, err := log.VerifyAgainst(ctx, checkpoint)
	return verification{types.OK, records, &covered}, err
}

func (a *app) showLog(ctx context.Context, m *setup.Manager, c *cli.Command) error {
	if c.Int("limit") < 1 {
		return usage(c, "--limit must be at least 1")
	}
	records, err := m.Runtime().AuditLog().Last(ctx, c.String("site"), c.Int("limit"))
	if err != nil || a.json {
		return a.printJSON(records, err)
	}
	var rows [][]any
	for _, r := range records {
		outcome := status(r.Outcome)
		outcome.Text += r.Remark()
		rows = append(rows, []any{r.Seq, when(r.At), r.Kind, r.Subject(), outcome, r.Account})
	}
	a.showTable("The log has no such record.", rows, "SEQ", "AT", "KIND", "ACTION", "OUTCOME", "ACCOUNT")
	return nil
}
