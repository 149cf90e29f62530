package health

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// The statuses of a [Finding].
const (
	Fine    = "ok"
	Notice  = "note" // something is missing or waits, but itda works
	Problem = "problem"
)

// A Finding is one line of a diagnosis.
type Finding struct {
	Subject string `json:"subject"`
	Status  string `json:"status"`
	Detail  string `json:"detail"`
	Remedy  string `json:"remedy,omitempty"`
}

func finding(subject, detail string, err error, otherwise string) Finding {
	if e := types.AsError(err); e != nil {
		return Finding{subject, otherwise, e.Message, e.Remedy}
	}
	return Finding{Subject: subject, Status: Fine, Detail: detail}
}

// Doctor examines the data directory, even one that does not open. It sends
// nothing and deletes nothing.
func Doctor(ctx context.Context, config home.Config) []Finding {
	findings := []Finding{finding("data directory", config.Runtime.Home, nil, "")}
	if isOnNetworkDisk(config.Runtime.Home) {
		findings = append(findings, Finding{
			"disk", Notice, "the data directory is on a network disk, where SQLite's locks may fail and damage itda.db",
			"move the directory to a local disk, and set ITDA_HOME to it",
		})
	}
	h, err := home.Open(config)
	if err != nil {
		return append(findings, finding("database", "", err, Problem))
	}
	defer h.Close()
	m := New(h)
	probe, err := os.CreateTemp(m.home.DB.Home(), ".probe")
	if err == nil {
		_, err = probe.WriteString("room")
		_, _ = probe.Close(), os.Remove(probe.Name())
	}
	findings[0] = finding("data directory", config.Runtime.Home, m.home.DB.Failure(err), Problem)
	findings = append(findings, finding("database", "itda.db is whole", m.home.DB.Verify(ctx), Problem))
	findings = append(findings, m.examineSites(ctx)...)
	findings = append(findings, m.examineLog(ctx)...)
	return append(findings, m.examineSecrets(ctx), m.examineBrowser(config))
}

func (m *Monitor) examineSites(ctx context.Context) []Finding {
	installed, _ := m.home.Sites.Select("") // only a name can be unknown
	findings := []Finding{finding("sites", text.Count(len(installed), "site")+" installed", nil, "")}
	for _, site := range installed {
		if site.Err != nil {
			findings = append(findings, finding("site "+site.Name, "", site.Err, Problem))
			continue
		}
		findings = append(findings, unsafeFindings(site.Name, site.Spec)...)
	}
	pauses, err := m.home.Net.Gate.Pauses(ctx)
	if err != nil {
		return append(findings, finding("pauses", "", err, Problem))
	}
	for _, pause := range pauses {
		findings = append(findings, finding("site "+pause.Name, "", pause.Err(), Notice))
	}
	return findings
}

func (m *Monitor) examineLog(ctx context.Context) []Finding {
	records, err := m.home.Audit.Verify(ctx)
	findings := []Finding{finding("audit log", text.Count(int(records), "record")+", and the chain holds", err, Problem)}
	unsettled, err := m.home.Audit.Unsettled(ctx, 10)
	if err != nil {
		return append(findings, finding("changes", "", err, Problem))
	}
	for _, r := range unsettled {
		findings = append(findings, Finding{
			"change", Notice,
			fmt.Sprintf("%s.%s was started at %s, and its outcome is unknown (record %d)",
				r.Site, r.Action, r.At.Format(time.RFC3339), r.Seq),
			"look at the site before you ask for that change again",
		})
	}
	return findings
}

func (m *Monitor) examineSecrets(ctx context.Context) Finding {
	if err := m.home.Vault.Check(ctx); err != nil {
		return finding("secrets", "", err, Problem)
	}
	return finding("secrets", "in "+m.home.Vault.Where(), m.home.Vault.Ready(ctx), Notice)
}

func (m *Monitor) examineBrowser(config home.Config) Finding {
	path, err := m.home.Config.Browser.Find()
	if config.Runtime.DirectOnly {
		path += " (for sign-in and recording only, as ITDA_TRANSPORT=http)"
	}
	return finding("browser", path, err, Notice)
}
