// Package jab reads the controls of Swing programs on Windows, through the Java Access Bridge.
package jab
