package setup

import (
	"context"
	"fmt"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/person"
)

// Grants lists the private hosts that a site may reach, or all sites if it is "".
func (m *Manager) Grants(ctx context.Context, site string) ([]net.Grant, error) {
	grants, err := m.home.Net.Grants.List(ctx)
	return slices.DeleteFunc(grants, func(g net.Grant) bool { return site != "" && g.Site != site }), err
}

// AllowHost lets a site reach a private host, if the person at t agrees.
func (m *Manager) AllowHost(ctx context.Context, grant net.Grant, t person.Terminal) error {
	question := fmt.Sprintf("Let %s reach the private host %s?", grant.Site, grant.Host)
	if err := person.Proceed(ctx, t, false, question, false); err != nil {
		return err
	}
	return m.home.Net.Grants.Add(ctx, grant)
}

// RevokeHost takes a grant back. One with no host stands for all of its site's.
func (m *Manager) RevokeHost(ctx context.Context, grant net.Grant) error {
	return m.home.Net.Grants.Revoke(ctx, grant)
}

// AllowOldTLS lets a site use TLS 1.0 and RSA key exchange, if the person at t agrees.
func (m *Manager) AllowOldTLS(ctx context.Context, site string, t person.Terminal) error {
	question := fmt.Sprintf("Let %s use old TLS? Someone on the network may then be able to read what is sent.", site)
	if err := person.Proceed(ctx, t, false, question, false); err != nil {
		return err
	}
	return m.home.Net.Grants.SetOldTLS(ctx, site, true)
}

// RevokeOldTLS takes back what [Manager.AllowOldTLS] allowed.
func (m *Manager) RevokeOldTLS(ctx context.Context, site string) error {
	return m.home.Net.Grants.SetOldTLS(ctx, site, false)
}

// OldTLS lists the sites that may use old TLS: all of them, or just site if that is not "".
func (m *Manager) OldTLS(ctx context.Context, site string) ([]string, error) {
	names, err := m.home.Net.Grants.OldTLS(ctx)
	return slices.DeleteFunc(names, func(name string) bool { return site != "" && name != site }), err
}
