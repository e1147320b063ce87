// Package e2e tests the built binary as a user runs it: the examples through Terraform, and the
// engine through other programs. It has tests only.
package e2e
