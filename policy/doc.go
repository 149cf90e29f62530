// Package policy decides whether a request may be sent.
//
// Call [Classify] on a request as it will go out, to learn whether it reads a
// site or changes it. Doubt counts as a change: asking a person takes seconds,
// and a wrong delete cannot be taken back. [MayOpen] decides on what no
// definition declares: a link, a redirect, or a request that a page makes.
// [Load] reads a definition and refuses one that is inconsistent or unsafe.
//
// Nothing here touches the network, the disk or the clock, and none of it needs
// cgo. Package approval keeps the person's answers.
package policy
