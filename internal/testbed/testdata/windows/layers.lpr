// Two child forms, one behind the other, and a panel over a button. ../../fixtures/README.md describes it.
program layers;

{$mode objfpc}{$H+}

uses Windows, Interfaces, Classes, SysUtils, Controls, Forms, StdCtrls, ExtCtrls, fixture;

type
  TMain = class(TFixture)
  private
    procedure AddButton(Into: TWinControl; const Title: string; Y: Integer);
    procedure AddChild(const Title, Command: string; At: Integer);
    procedure Pressed(Sender: TObject);
    procedure AddChildren(Data: PtrInt);
  public
    constructor Create(AOwner: TComponent); override;
  end;

constructor TMain.Create(AOwner: TComponent);
var
  Bar, Toast: TPanel;
  Group: TGroupBox;
begin
  inherited;
  FormStyle := fsMDIForm;
  Open('Layers', 560, 420);
  Bar := TPanel.Create(Self);
  Put(Bar, Self, '', 0, 0, 560, 130);
  Bar.Align := alTop;
  AddButton(Bar, 'Send', 8);
  AddButton(Bar, 'Check', 80);
  Group := TGroupBox.Create(Self); // over Check, which still takes a press
  Put(Group, Bar, '', 4, 56, 300, 66);
  Group.SendToBack;
  Toast := TPanel.Create(Self);
  Put(Toast, Bar, '', 4, 4, 300, 44);
  AddButton(Toast, 'Undo', 4);
  Toast.BringToFront;
  Application.QueueAsyncCall(@AddChildren, 0);
end;

procedure TMain.AddChildren(Data: PtrInt);
begin
  AddChild('Invoice', 'Print', 10);
  AddChild('Customer', 'Delete', 16);
end;

procedure TMain.AddButton(Into: TWinControl; const Title: string; Y: Integer);
var
  Button: TButton;
begin
  Button := TButton.Create(Self);
  Put(Button, Into, Title, 12, Y, 240, 30);
  Button.OnClick := @Pressed;
end;

procedure TMain.AddChild(const Title, Command: string; At: Integer);
var
  Child: TForm;
  Number: TEdit;
begin
  Child := TForm.CreateNew(Self);
  Child.FormStyle := fsMDIChild;
  Child.Caption := Title;
  Put(TStaticText.Create(Self), Child, Title + ' no', 12, 14, 100, 22);
  Number := TEdit.Create(Self);
  Put(Number, Child, '', 120, 10, 200, 26);
  Track(Title + ' no', Number);
  AddButton(Child, Command, 50);
  Child.Show;
  MoveWindow(Child.Handle, At, At, 380, 140, True); // the library places a child form as it likes
end;

procedure TMain.Pressed(Sender: TObject);
begin
  Note(TButton(Sender).Caption);
  TButton(Sender).Caption := 'Done';
end;

var
  Main: TMain;

begin
  DeclareDPIAware;
  Application.Initialize;
  Application.CreateForm(TMain, Main);
  Application.Run;
end.
