package setup

import (
	"cmp"

	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/sites"
)

// SignInWays are the choices that a [SignIn] has for one site.
type SignInWays = login.Ways

// WaysToSignIn returns how a person can sign in to a site, and where it issues keys.
func (m *Manager) WaysToSignIn(name string) (SignInWays, error) {
	site, err := m.home.Sites.Load(name)
	if err != nil {
		return SignInWays{}, err
	}
	var software string
	if sources, err := install.LoadSources(m.home, name); err == nil { // a written definition has none
		software = sites.Edition(sources.Template, sources.Cloud)
	}
	ways := login.WaysOf(site.Spec)
	ways.KeyHelp = sites.KeyHelp(cmp.Or(software, name), site.Spec.Site.BaseURL)
	return ways, nil
}
