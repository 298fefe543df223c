// Shows the places behind a lens. The peek view takes only VS Code's own objects, which
// is why a server cannot open it alone.

import * as vscode from "vscode";
import { LanguageClient, Location, RequestType } from "vscode-languageclient/node";

/** The argument of ripple's commands. */
export interface Subject {
  uri: string;
  symbol: string;
}

interface Places {
  places: Location[];
  omitted: number;
  coverage: string;
}

const placesRequest = new RequestType<Subject, Places, void>("ripple/places");

/** Opens the peek view on a subject's places, below a position in its document. */
export async function showPlaces(client: LanguageClient, subject: Subject, at: vscode.Position): Promise<void> {
  const { places, omitted, coverage } = await client.sendRequest(placesRequest, subject);
  if (coverage) {
    void vscode.window.showWarningMessage(literal(coverage));
  }
  if (omitted > 0) {
    vscode.window.setStatusBarMessage(`ripple: ${omitted} more symbols are not listed`, 10_000);
  }
  const convert = client.protocol2CodeConverter;
  const locations = places.map((place) => convert.asLocation(place));
  if (locations.length === 0) {
    void vscode.window.showInformationMessage(literal(`ripple found nothing that depends on ${subject.symbol}.`));
    return;
  }
  await vscode.commands.executeCommand("editor.action.showReferences", convert.asUri(subject.uri), at, locations);
}

/** Keeps a notification from reading a file's name as a link. */
export function literal(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}
