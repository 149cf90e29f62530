package setup

import (
	"context"

	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/person"
)

type (
	// A Candidate is a valid definition that is not installed: its YAML, its
	// Spec, and Notes on what its draft left out.
	Candidate = install.Candidate
	// An Outcome is what a setup installed.
	Outcome = install.Outcome
)

// Install shows the person what c would let an agent do, and installs it.
func (m *Manager) Install(ctx context.Context, c *Candidate, consent person.Consent, p person.Person) error {
	return install.Install(ctx, m.home, c, consent, p)
}

// CheckFree returns site_exists if installing a site called name would replace one unasked.
func (m *Manager) CheckFree(name string, consent person.Consent) error {
	return install.CheckFree(m.home, name, consent)
}
