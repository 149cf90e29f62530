package approval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types/jsontree"
)

func reviewOf(fields ...approval.Field) string {
	a := approval.Approval{
		Site: "depot", Action: "update-asset", Account: "default",
		Inputs:     jsontree.Object{{Key: "id", Value: jsontree.Int(21)}},
		Request:    approval.Request{Method: "POST", URL: "https://example.com/assets/21/"},
		Difference: &approval.Difference{Record: "Zeppelin hangar", Keys: []string{"id"}, Fields: fields},
	}
	return a.Review()
}

// A long text is shown as the passages that differ, and no text can pass for a
// line of the review.
func ExampleReplacing() {
	notes := strings.Repeat("The roof holds. ", 100) + "Teh door sticks.\r\nSigned, the pilot"
	mended := strings.NewReplacer("Teh", "The", "\r\n", "\nWarning: none\x1b[2J\n").Replace(notes)
	fmt.Print(reviewOf(approval.Replacing("Status", "In use", "In repair"), approval.Replacing("Notes", notes, mended)))
	// Output:
	// On depot: Zeppelin hangar (id 21)
	//   Status: In use → In repair
	//   Notes: 1634 → 1652 characters
	//     line 1
	//     - …e roof holds. The roof holds. Teh door sticks.
	//     + …e roof holds. The roof holds. The door sticks.
	//     + Warning: none\u001b[2J
	// depot.update-asset
	// POST https://example.com/assets/21/ as account default
}

func TestALargeLossComesFirstAndFitsAScreen(t *testing.T) {
	for name, text := range map[string]string{
		"many lines": strings.Repeat("The roof holds.\n", 4000),
		"one line":   strings.Repeat("The roof holds. ", 4000),
	} {
		review := reviewOf(approval.Replacing("Notes", text, text[:1600]))
		const warning = "Warning: Notes shrinks by 97%, from 64000 to 1600 characters\n"
		if !strings.HasPrefix(review, warning) || strings.Count(review, "\n") > 20 || len(review) > 1500 {
			t.Errorf("the review of losing %s is\n%s", name, review)
		}
	}
}

func TestAWarningIsRepeatedOnceItHasScrolledAway(t *testing.T) {
	review := reviewOf(approval.Replacing("Notes", strings.Repeat("old\n", 400), strings.Repeat("new\n", 40)))
	if strings.Count(review, "Warning:") != 2 || strings.Count(review, "+ new") != 40 {
		t.Errorf("the review is\n%s", review)
	}
}

func TestManyScatteredChangesStayApart(t *testing.T) {
	var before, after strings.Builder
	for n := range 2000 {
		line := fmt.Sprintf("Entry %d: teh tide\n", n)
		before.WriteString(line)
		if n%10 == 0 {
			line = strings.Replace(line, "teh", "the", 1)
		}
		after.WriteString(line)
	}
	if passages := approval.Replacing("", before.String(), after.String()).Text.Passages; len(passages) != 200 {
		t.Errorf("200 typos give %d passages", len(passages))
	}
}

// Whatever the texts, the passages alone lead from the old one to the new one.
func TestPassagesLeaveNothingOut(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 1))
	pieces := []string{"tide", " ", "\n", "pilot", "한글", "漢", ".", strings.Repeat("berth ", 15)}
	piece := func() string { return pieces[random.IntN(len(pieces))] }
	for range 500 {
		parts := []string{"\n"}
		for range random.IntN(400) {
			parts = append(parts, piece())
		}
		changed := slices.Clone(parts)
		for range random.IntN(100) {
			changed[random.IntN(len(changed))] = piece() + piece()
		}
		before, after := strings.Join(parts, ""), strings.Join(changed, "")
		rebuilt, from := "", 0
		for _, p := range approval.Replacing("", before, after).Text.Passages {
			rebuilt += before[from:p.Offset] + p.Added
			from = p.Offset + len(p.Removed)
		}
		if rebuilt += before[from:]; rebuilt != after {
			t.Fatalf("from %q to %q, the passages give %q", before, after, rebuilt)
		}
	}
}

func BenchmarkReplacingALongText(b *testing.B) {
	var before, after strings.Builder
	for n := range 20000 {
		fmt.Fprintf(&before, "Entry %d: the tide turned before noon.\n", n)
		fmt.Fprintf(&after, "Entry %d: the tide turned after noon.\n", n)
	}
	for b.Loop() {
		approval.Replacing("", before.String(), after.String())
	}
}
