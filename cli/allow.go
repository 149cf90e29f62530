package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types/spec"
)

func (a *app) allow(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	site, host := args[0], args[1]
	switch {
	case host == "" && !c.Bool("revoke") && !c.IsSet("read") && !c.Bool("old-tls"):
		return a.listAllowed(ctx, m, site)
	case !spec.IsID(site):
		return usage(c, "itda allow needs a site's name, then a host, --read <action> or --old-tls")
	case c.IsSet("read") && host != "", c.Bool("old-tls") && (host != "" || c.IsSet("read")):
		return usage(c, "itda allow takes one of a host, --read and --old-tls")
	case c.Bool("old-tls"):
		return a.allowOldTLS(ctx, m, site, c.Bool("revoke"))
	case c.IsSet("read"):
		return a.allowRead(ctx, m, site, c.String("read"), c.Bool("revoke"))
	}
	return a.allowHost(ctx, m, site, host, c.Bool("revoke"))
}

func (a *app) allowHost(ctx context.Context, m *setup.Manager, site, host string, revoke bool) error {
	grant := net.Grant{Site: site}
	if host != "" {
		var err error
		if grant, err = net.ParseGrant(site, host); err != nil {
			return err
		}
	}
	if revoke {
		if err := m.RevokeHost(ctx, grant); err != nil {
			return err
		}
		return a.listAllowed(ctx, m, site)
	}
	if err := a.needTerminal("allowing a private host"); err != nil {
		return err
	}
	if err := m.AllowHost(ctx, grant, a.terminal()); err != nil {
		return err
	}
	a.out.Linef("%s may now reach %s.", site, grant.Host)
	return nil
}

func (a *app) allowRead(ctx context.Context, m *setup.Manager, site, action string, revoke bool) error {
	if revoke {
		if err := m.RevokeRead(site, action); err != nil {
			return err
		}
		return a.listAllowed(ctx, m, site)
	}
	if err := a.needTerminal("allowing an action as a read"); err != nil {
		return err
	}
	if err := m.AllowRead(ctx, site, action, a.terminal()); err != nil {
		return err
	}
	a.out.Linef("It now runs at once, until it is edited.")
	return nil
}

func (a *app) allowOldTLS(ctx context.Context, m *setup.Manager, site string, revoke bool) error {
	if revoke {
		if err := m.RevokeOldTLS(ctx, site); err != nil {
			return err
		}
		return a.listAllowed(ctx, m, site)
	}
	if err := a.needTerminal("allowing old TLS"); err != nil {
		return err
	}
	if err := m.AllowOldTLS(ctx, site, a.terminal()); err != nil {
		return err
	}
	a.out.Linef("%s may now use old TLS.", site)
	return nil
}

// An allowance is a private host, a read or old TLS, which a person has allowed.
type allowance struct {
	Site   string `json:"site"`
	Host   string `json:"host,omitempty"`
	Read   string `json:"read,omitempty"`
	OldTLS bool   `json:"old_tls,omitempty"`
}

func (a *app) listAllowed(ctx context.Context, m *setup.Manager, site string) error {
	grants, err := m.Grants(ctx, site)
	all := []allowance{}
	for _, grant := range grants {
		all = append(all, allowance{Site: grant.Site, Host: grant.Host})
	}
	for _, read := range m.AllowedReads(site) {
		all = append(all, allowance{Site: read.Site, Read: read.Read})
	}
	old, oldErr := m.OldTLS(ctx, site)
	for _, name := range old {
		all = append(all, allowance{Site: name, OldTLS: true})
	}
	err = cmp.Or(err, oldErr)
	if err != nil || a.json {
		return a.printJSON(all, err)
	}
	var rows [][]any
	for _, allowed := range all {
		if allowed.OldTLS {
			allowed.Host = "(any, by old TLS)"
		}
		rows = append(rows, []any{allowed.Site, allowed.Host, allowed.Read})
	}
	a.showTable("No private host is allowed, and no action is allowed as a read.", rows, "SITE", "HOST", "READ")
	return nil
}
