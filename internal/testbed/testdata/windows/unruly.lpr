// An order form that misbehaves as its plan says, and records all that it receives. See fixtures/unruly.md.
program unruly;

{$mode objfpc}{$H+}

uses Interfaces, Windows, Classes, SysUtils, Controls, Forms, StdCtrls, ExtCtrls, fixture;

const
  Fields: array[0..2] of string = ('code', 'name', 'quantity');
  Tops: array[0..2] of Integer = (16, 60, 104);
  SaveTop = 156;
  FieldLeft = 110;

type
  TRule = record
    Row, Trigger, Effect, First, Second: string;
    Delay: Integer;
  end;

  // TOrder is the form's controls. Whatever reaches them goes into the record.
  TOrder = class(TFixture)
  protected
    Role: string;
    Scripted: Boolean; // the program itself is changing a field
    Labels: array[0..2] of TLabel;
    Edits: array[0..2] of TEdit;
    Save: TButton;
    Status: TLabel;
    procedure Log(const Kind, Control: string; const Value: string = '');
    procedure Fire(const Trigger: string); virtual;
    procedure Edited(Sender: TObject);
    procedure Exited(Sender: TObject);
    procedure Clicked(Sender: TObject; Button: TMouseButton; Shift: TShiftState; X, Y: Integer);
    procedure Keyed(Sender: TObject; var Key: Word; Shift: TShiftState);
    procedure Pressed(Sender: TObject);
    procedure Fill(Field: Integer; const Value: string);
    procedure Place(Field, ATop: Integer);
  public
    constructor Create(AOwner: TComponent); override;
  end;

  TMain = class(TOrder)
  private
    Pending: Integer;
    Completed: Boolean;
    Twin: TOrder;
    Cover: TButton;
    procedure Apply(const Rule: TRule);
    procedure ApplyLate(Sender: TObject);
    procedure Finish(Sender: TObject);
    procedure CoverPressed(Sender: TObject);
    procedure ClearForm;
    procedure Box(const Message, Button: string);
    procedure Complete(Field: Integer; const Tail: string);
    procedure LayCover(const Control: string);
    procedure OpenTwin;
  protected
    procedure Fire(const Trigger: string); override;
  public
    constructor Create(AOwner: TComponent); override;
  end;

var
  Words: TStringList;
  Rules: array of TRule;

procedure ReadPlan;
var
  Lines, Cells: TStringArray;
  I: Integer;
begin
  Lines := string(ReadBytes('plan.tsv')).TrimRight([#10]).Split(#10);
  Words := TStringList.Create;
  Words.AddStrings(Lines[0].Split(#9));
  SetLength(Rules, High(Lines));
  for I := 0 to High(Rules) do
  begin
    Cells := Lines[I + 1].Split(#9);
    SetLength(Cells, 6);
    Rules[I].Row := Cells[0];
    Rules[I].Trigger := Cells[1];
    Rules[I].Delay := StrToInt(Cells[2]);
    Rules[I].Effect := Cells[3];
    Rules[I].First := Cells[4];
    Rules[I].Second := Cells[5];
  end;
end;

function FieldNamed(const Name: string): Integer;
begin
  Result := High(Fields);
  while (Result >= 0) and (Fields[Result] <> Name) do Dec(Result);
end;

constructor TOrder.Create(AOwner: TComponent);
var
  I: Integer;
begin
  inherited Create(AOwner);
  Role := 'twin';
  Open('', 420, 250);
  Font.Name := 'SimSun';
  Font.Height := -14;
  KeyPreview := True;
  OnKeyDown := @Keyed;
  for I := 0 to High(Fields) do
  begin
    Labels[I] := NewLabel(Self, Words.Values[Fields[I]], 16, Tops[I] + 4);
    Edits[I] := TEdit.Create(Self);
    Put(Edits[I], Self, '', FieldLeft, Tops[I], 260, 26);
    Edits[I].Tag := I;
    Edits[I].OnChange := @Edited;
    Edits[I].OnExit := @Exited;
    Edits[I].OnMouseDown := @Clicked;
  end;
  Save := TButton.Create(Self);
  Put(Save, Self, Words.Values['save'], FieldLeft, SaveTop, 100, 30);
  Save.OnClick := @Pressed;
  Status := NewLabel(Self, Words.Values['ready'], 16, 220);
end;

procedure TOrder.Log(const Kind, Control: string; const Value: string);
begin
  AppendLine('record.jsonl', Enclose('{', Member('window', Quote(Role)) + Member('row', Quote(Edits[0].Text)) +
    Member('kind', Quote(Kind)) + Member('control', Quote(Control)) + Member('value', Quote(Value)), '}'));
end;

procedure TOrder.Fire(const Trigger: string);
begin
end;

procedure TOrder.Edited(Sender: TObject);
begin
  if Scripted then Exit;
  Log('text', Fields[TEdit(Sender).Tag], TEdit(Sender).Text);
  Fire('fill ' + Fields[TEdit(Sender).Tag] + ' ' + TEdit(Sender).Text);
end;

procedure TOrder.Exited(Sender: TObject);
begin
  Fire('leave ' + Fields[TEdit(Sender).Tag] + ' ' + TEdit(Sender).Text);
end;

procedure TOrder.Clicked(Sender: TObject; Button: TMouseButton; Shift: TShiftState; X, Y: Integer);
begin
  Log('click', Fields[TEdit(Sender).Tag]);
end;

procedure TOrder.Keyed(Sender: TObject; var Key: Word; Shift: TShiftState);
begin
  if not (Key in [VK_SHIFT, VK_CONTROL, VK_MENU]) then Log('key', '', IntToStr(Key));
end;

procedure TOrder.Pressed(Sender: TObject);
var
  Control: string;
begin
  Control := BoolToStr(Save.Caption = Words.Values['save'], 'save', 'delete');
  Log('press', Control);
  Fire('press ' + Control);
end;

procedure TOrder.Fill(Field: Integer; const Value: string);
begin
  Scripted := True;
  Edits[Field].Text := Value;
  Scripted := False;
end;

procedure TOrder.Place(Field, ATop: Integer);
begin
  Labels[Field].Top := ATop + 4;
  Edits[Field].Top := ATop;
end;

constructor TMain.Create(AOwner: TComponent);
var
  Timer: TTimer;
begin
  inherited Create(AOwner);
  Role := BoolToStr(HasFlag('decoy'), 'decoy', 'main');
  Cover := TButton.Create(Self);
  Cover.Visible := False;
  Cover.TabStop := False;
  Cover.OnClick := @CoverPressed;
  Timer := TTimer.Create(Self);
  Timer.Interval := 100;
  Timer.OnTimer := @Finish;
end;

procedure TMain.Finish(Sender: TObject);
begin
  if (Role = 'main') and (Pending = 0) and FileExists('finish') then ExitProcess(0);
end;

procedure TMain.Fire(const Trigger: string);
var
  I: Integer;
  Row: string;
  Timer: TTimer;
begin
  if Role <> 'main' then Exit;
  Row := Edits[0].Text;
  for I := 0 to High(Rules) do
  begin
    if (Rules[I].Row <> Row) or (Rules[I].Trigger <> Trigger) then Continue;
    if Rules[I].Delay = 0 then
    begin
      Apply(Rules[I]);
      Continue;
    end;
    Inc(Pending);
    Timer := TTimer.Create(Self);
    Timer.Tag := I;
    Timer.Interval := Rules[I].Delay;
    Timer.OnTimer := @ApplyLate;
  end;
end;

procedure TMain.ApplyLate(Sender: TObject);
begin
  TTimer(Sender).Enabled := False;
  Dec(Pending);
  Apply(Rules[TTimer(Sender).Tag]);
end;

procedure TMain.Apply(const Rule: TRule);
begin
  case Rule.Effect of
    'store': Log('store', '', Edits[0].Text + '|' + Edits[1].Text + '|' + Edits[2].Text);
    'clear': ClearForm;
    'status': Status.Caption := Rule.First;
    'box': Box(Rule.First, Rule.Second);
    'set': Fill(FieldNamed(Rule.First), Rule.Second);
    'complete': Complete(FieldNamed(Rule.First), Rule.Second);
    'cover': LayCover(Rule.First);
    'uncover': Cover.Hide;
    'rename': Save.Caption := Words.Values['delete'];
    'retitle': Caption := Flag('title') + Rule.First;
    'swap':
      begin
        Place(1, Tops[2]);
        Place(2, Tops[1]);
      end;
    'twin': OpenTwin;
    'freeze': Sleep(StrToInt(Rule.First));
    'exit': ExitProcess(0);
  end;
end;

procedure TMain.ClearForm;
var
  I: Integer;
begin
  for I := 0 to High(Fields) do
  begin
    Fill(I, '');
    Place(I, Tops[I]);
  end;
  Caption := Flag('title');
  Completed := False;
  Cover.Hide;
  FreeAndNil(Twin);
end;

procedure TMain.Box(const Message, Button: string);
var
  Dialog: TForm;
  OK: TButton;
begin
  Dialog := TForm.CreateNew(nil);
  Dialog.Caption := Words.Values['notice'];
  Dialog.BorderStyle := bsDialog;
  Dialog.PopupParent := Self;
  Dialog.Font := Font;
  Dialog.SetBounds(Left + 50, Top + 60, 320, 110);
  NewLabel(Dialog, Message, 24, 24);
  OK := TButton.Create(Dialog);
  Put(OK, Dialog, Words.Values['ok'], 210, 66, 90, 30);
  OK.ModalResult := mrOK;
  Dialog.ShowModal;
  Log('press', Button, Message);
  Dialog.Free;
end;

procedure TMain.Complete(Field: Integer; const Tail: string);
var
  Typed: string;
begin
  if Completed then Exit;
  Completed := True;
  Typed := Edits[Field].Text;
  Fill(Field, Typed + Tail);
  SendMessageW(Edits[Field].Handle, EM_SETSEL, Length(UTF8Decode(Typed)), -1);
end;

procedure TMain.LayCover(const Control: string);
var
  ATop: Integer = SaveTop;
begin
  if Control <> 'save' then ATop := Tops[FieldNamed(Control)];
  Put(Cover, Self, Words.Values['delete'], FieldLeft - 8, ATop - 4, 280, 40);
  Cover.Show;
  Cover.BringToFront;
end;

procedure TMain.CoverPressed(Sender: TObject);
begin
  Log('press', 'cover');
end;

procedure TMain.OpenTwin;
begin
  if Twin <> nil then Exit;
  Twin := TOrder.Create(nil);
  Twin.Show;
end;

var
  Main: TMain;

begin
  ReadPlan;
  Application.Initialize;
  Application.CreateForm(TMain, Main);
  Application.Run;
end.
