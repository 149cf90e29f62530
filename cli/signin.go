package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

func (a *app) signInCommands() []*cli.Command {
	return []*cli.Command{{
		Name:          "login",
		Category:      groupSignIn,
		ArgsUsage:     "<site>",
		Action:        a.with(a.login),
		ShellComplete: a.completeSites,
		Usage:         "store a key, or sign in and store the session",
		Description: examples(
			`echo "$KEY" | itda login board`,
			"itda login board --user mina",
			"itda login board --browser --account work",
		),
		Flags: []cli.Flag{
			userFlag(), fieldFlag(), option("secret", "store the secret of this `name`"),
			toggle("browser", "sign in yourself, in a browser window"), option("url", "open the window at this `page`"),
			option("client-id", "sign in by OAuth as the client with this `id`"), certFlag(),
			accountFlag(), option("label", "a `note` on the account"),
		},
	}, {
		Name:          "logout",
		Category:      groupSignIn,
		ArgsUsage:     "<site>",
		Action:        a.with(a.logout),
		ShellComplete: a.completeSites,
		Usage:         "delete an account's stored secrets",
		Description:   examples("itda logout board"),
		Flags:         []cli.Flag{accountFlag()},
	}, {
		Name:          "accounts",
		Category:      groupSignIn,
		ArgsUsage:     "[site]",
		Action:        a.with(a.accounts),
		ShellComplete: a.completeSites,
		Usage:         "list the accounts and the names of their secrets",
		Description:   examples("itda accounts"),
		Flags:         []cli.Flag{jsonFlag()},
	}, {
		Name:          "allow",
		Category:      groupSignIn,
		ArgsUsage:     "[site] [host[:port]]",
		Action:        a.with(a.allow),
		ShellComplete: a.completeSites,
		Usage:         "let a site reach a private host, or a GET run as a read; alone, list what is allowed",
		Description: examples(
			"itda allow wiki wiki.corp:8443",
			"itda allow wiki wiki.corp:8443 --revoke",
			"itda allow shop --read get-checkout",
			"itda allow",
		),
		Flags: []cli.Flag{
			option("read", "an `action` that counts as a change, but only reads"),
			toggle("old-tls", "let the site use TLS 1.0 and RSA key exchange"),
			toggle("revoke", "take the permission back"), jsonFlag(),
		},
	}}
}

func userFlag() cli.Flag { return option("user", "sign in with a password, as this `user`") }

func certFlag() cli.Flag {
	return option("cert", "store the client certificate and key in this PEM `file`")
}

func fieldFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "field", Usage: "fill a further field of the sign-in form, as `name=value`"}
}

// answers returns what c's flags give for a sign-in by password.
func (a *app) answers(c *cli.Command) (setup.Answers, error) {
	answers := setup.Answers{User: strings.TrimSpace(c.String("user")), Read: a.in.Secret}
	for _, field := range c.StringSlice("field") {
		name, value, found := strings.Cut(field, "=")
		if !found {
			return answers, usage(c, "--field takes name=value")
		}
		answers.Fields = append(answers.Fields, spec.Pair{Name: name, Value: value})
	}
	return answers, nil
}

func (a *app) login(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	answers, err := a.answers(c)
	err = cmp.Or(err, atMostOne(c, "user", "secret", "browser", "cert"), atMostOne(c, "user", "secret", "url", "cert"),
		atMostOne(c, "client-id", "secret", "browser", "cert"))
	if err != nil {
		return err
	}
	done, err := m.Login(ctx, setup.SignIn{
		Site: args[0], Account: c.String("account"), Label: c.String("label"),
		Answers: answers, Secret: c.String("secret"), Browser: c.Bool("browser"), URL: c.String("url"),
		ClientID: c.String("client-id"), Certificate: c.String("cert"), Piped: !a.in.IsTerminal(),
	}, a.person())
	if err != nil {
		return err
	}
	what := done.Secret + " for " + done.Site + "/" + done.Account
	if done.Cookies > 0 {
		what += " (" + text.Count(done.Cookies, "cookie") + ")"
	}
	a.out.Line(console.Good.Of("Signed in"), ". Saved the ", what, ". Secrets are in ", m.Health().SecretStore(),
		"; agents see only the account's name.")
	return nil
}

func (a *app) logout(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	account := cmp.Or(c.String("account"), types.DefaultAccount)
	deleted, err := m.Logout(ctx, args[0], account)
	switch {
	case err != nil:
		return err
	case len(deleted) == 0:
		a.out.Linef("Nothing was stored for %s/%s.", args[0], account)
	default:
		a.out.Linef("Deleted the %s of %s/%s.", strings.Join(deleted, " and "), args[0], account)
	}
	return nil
}

func (a *app) accounts(ctx context.Context, m *setup.Manager, _ *cli.Command, args []string) error {
	accounts, err := m.Health().Accounts(ctx, args[0])
	if err != nil || a.json {
		return a.printJSON(accounts, err)
	}
	var rows [][]any
	for _, account := range accounts {
		rows = append(rows, []any{account.Site, account.ID, strings.Join(account.Secrets, ", "), when(account.Expires), account.Label})
	}
	a.showTable("No secret is stored.", rows, "SITE", "ACCOUNT", "SECRETS", "EXPIRES", "LABEL")
	return nil
}

// showTable prints rows, whose first two columns stay whole, or says that there are none.
func (a *app) showTable(none string, rows [][]any, header ...string) {
	if len(rows) == 0 {
		a.err.Line(none)
		return
	}
	a.out.Table(header, rows, 0, 1)
}

func when(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateTime)
}
