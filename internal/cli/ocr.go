package cli

import (
	"cmp"
	"math"

	"github.com/spf13/cobra"

	"deskbot/internal/action"
	"deskbot/internal/ocr"
)

// ocrLine is one line of text as --json prints it.
type ocrLine struct {
	Text       string     `json:"text"`
	Confidence float64    `json:"confidence"`
	Box        action.Box `json:"bounding_box"`
	Words      []ocrWord  `json:"words,omitempty"`
}

type ocrWord struct {
	Text string     `json:"text"`
	Box  action.Box `json:"bounding_box"`
}

func (s *session) ocrCommand() *cobra.Command {
	var words, licence bool
	cmd := &cobra.Command{
		Use:     "ocr IMAGE",
		Short:   "Read the Chinese and English text in a picture file",
		Example: "  deskbot ocr screen.png\n  deskbot ocr screen.png --json --words",
		Args: func(cmd *cobra.Command, args []string) error {
			if licence {
				return cobra.NoArgs(cmd, args)
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if licence {
				return s.printText("%s", cmp.Or(ocr.Licence(), s.term.lang.Say("This executable holds no OCR models.")))
			}
			picture, err := ocr.OpenPicture(args[0])
			if err != nil {
				return err
			}
			app, err := s.open(cmd.Context())
			if err != nil {
				return err
			}
			lines, err := app.Reader.Read(cmd.Context(), picture)
			if err != nil {
				return err
			}
			return s.printLines(lines, words)
		},
	}
	cmd.Flags().BoolVar(&words, "words", false, "give each word's box too")
	cmd.Flags().BoolVar(&licence, "licence", false, "print the licence of the built-in models")
	return cmd
}

func (s *session) printLines(lines []ocr.Line, withWords bool) error {
	printed := make([]ocrLine, len(lines))
	for i, line := range lines {
		printed[i] = ocrLine{Text: line.Text, Confidence: math.Round(line.Confidence*1e4) / 1e4, Box: action.BoxOf(line.Box)}
		for _, word := range line.Words {
			if withWords {
				printed[i].Words = append(printed[i].Words, ocrWord{word.Text, action.BoxOf(word.Box)})
			}
		}
	}
	if s.json {
		return s.printJSON(printed)
	}
	if len(printed) == 0 {
		s.term.say("The picture has no text that can be read.")
	}
	for _, line := range printed {
		if err := s.printText("%.2f  %-22s %s", line.Confidence, action.Encode(line.Box), line.Text); err != nil {
			return err
		}
		for _, word := range line.Words {
			if err := s.printText("      %-22s   %s", action.Encode(word.Box), word.Text); err != nil {
				return err
			}
		}
	}
	return nil
}
