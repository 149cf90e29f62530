package cli

import (
	"context"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/cli/internal/ui"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types"
)

func (a *app) uiCommand() *cli.Command {
	return &cli.Command{
		Name:        "ui",
		Category:    groupOversees,
		Action:      takes(a.ui),
		Usage:       "approve changes, sign in and look after sites, on a page in your browser",
		Description: examples("itda ui", "itda ui --no-open"),
		Flags:       []cli.Flag{toggle("no-open", "only print the page's one-time link; this needs a terminal")},
	}
}

// newPage returns the person's page, which is not served until it is opened.
func (a *app) newPage(m *setup.Manager) (*ui.Server, error) {
	config, err := a.config()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(config.Runtime.Home, "ui")
	return ui.New(ui.Config{Manager: m, Dir: dir, OpenInBrowser: a.openInBrowser}), nil
}

func (a *app) ui(ctx context.Context, c *cli.Command, _ []string) error {
	// Whoever reads the link can approve, so it goes into no pipe or file.
	showsLink := a.in.IsTerminal() && a.out.IsTerminal()
	if c.Bool("no-open") && !showsLink {
		return types.Errorf(types.BadRequest, "the page's link is shown only in a terminal, and a pipe is not a person").
			Fix("ask the person to run this command in a terminal")
	}
	a.hidesWaits = true // the person is looking at the page
	m, err := a.open()
	if err != nil {
		return err
	}
	page, err := a.newPage(m)
	if err != nil {
		return err
	}
	defer page.Close()
	if !c.Bool("no-open") {
		if err := page.Open(); err != nil {
			return err
		}
		a.prompts().Line("Opening itda in your browser. Press Ctrl-C to stop.")
	}
	if showsLink {
		if err := a.offerLinks(ctx, page); err != nil {
			return err
		}
	}
	<-ctx.Done()
	return nil
}

// offerLinks prints a link, and another at each Enter, until the input or ctx ends.
func (a *app) offerLinks(ctx context.Context, page *ui.Server) error {
	for {
		link, err := page.Link()
		if err != nil {
			return err
		}
		a.out.Line("This link opens the page once: ", console.Bold.Of(link))
		if _, err := a.in.Ask(ctx, "Press Enter for a new link"); err != nil {
			return nil
		}
	}
}
