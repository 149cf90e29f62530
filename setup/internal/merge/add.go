package merge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
)

// Extended is what an extension added to a site.
type Extended struct {
	Site    string          `json:"site"`
	Changed bool            `json:"changed"`
	Added   []install.Kept  `json:"actions"`
	Removed []trial.Removed `json:"removed"` // the new reads that did not work
	Notes   []string        `json:"notes"`
}

// Extended returns what p adds.
func (p *Plan) Extended() *Extended {
	return &Extended{
		Site:    p.Site,
		Changed: p.Changed(),
		Added:   append([]install.Kept{}, p.Added...),
		Removed: append([]trial.Removed{}, p.Removed...),
		Notes:   append([]string{}, p.Notes...),
	}
}

// Add plans to give old the actions of drafts that it lacks, and tries the reads
// among them. What old has stays as it is, unless a draft completes the one that
// setup made of a single page. The drafts' sources join its own.
func Add(ctx context.Context, h *home.Home, old *Installed, drafts []*install.Candidate, p person.Person) (*Plan, error) {
	var parts []*Part
	var notes []string
	for _, d := range drafts {
		part := &Part{Candidate: d}
		if d.Sources != nil && old.Sources.IsCompletedBy(d.Sources) {
			part.From = old.Sources
		}
		parts, notes = append(parts, part), append(notes, d.Notes...)
	}
	for _, note := range notes {
		p.Tell(note)
	}
	mg := newMerge(old, parts)
	mg.onlyAdds = true
	plan, err := mg.plan(ctx, h, types.StageSetup, p)
	if err != nil {
		return nil, err
	}
	plan.Notes = notes
	if len(plan.Added) == 0 && len(plan.Removed) > 0 {
		return nil, types.Errorf(types.NothingWorks, "no new read of %s worked, so nothing was added: %s", plan.Site, plan.Removed[0].Reason).
			Fix("check the address, or try another page of the site")
	}
	return plan, nil
}

// noteOwners writes into c's sources which of them gave each new action.
func (mg *merge) noteOwners(c *install.Candidate) {
	added := slices.Clone(c.Sources.Added)
	for _, part := range mg.parts {
		if mg.onlyAdds && part.From == mg.old.Sources {
			c.Sources.OnlyGiven, c.Sources.Watched = false, part.Sources.Watched
			c.Sources.Explored = cmp.Or(c.Sources.Explored, part.Sources.Explored)
		}
		from := cmp.Or(part.From, part.Sources)
		if from == nil || from == mg.old.Sources || len(part.added) == 0 {
			continue
		}
		entry := *from
		if recording := part.Recordings[from.Recording]; recording != nil && part.From == nil {
			entry.Recording = fmt.Sprintf(home.AddedRecordingFile, len(added)+1)
			c.Recordings = maps.Collect(maps.All(c.Recordings))
			c.Recordings[entry.Recording] = recording
		}
		switch i := slices.IndexFunc(added, entry.IsSame); {
		case c.Sources.Template == "" && c.Sources.IsSame(&entry): // setup's own, which itda 0.1.0 did not explore
			c.Sources.Explored = cmp.Or(c.Sources.Explored, entry.Explored)
			c.Sources.Watched = c.Sources.Watched || entry.Watched
		case i >= 0:
			entry.Actions = slices.Concat(added[i].Actions, part.added)
			added[i] = &entry
		default:
			entry.Actions = part.added
			added = append(added, &entry)
		}
	}
	c.Sources.Added = added
}
