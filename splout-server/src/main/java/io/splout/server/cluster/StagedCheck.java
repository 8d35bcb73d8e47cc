package io.splout.server.cluster;

import io.splout.manifest.Manifest;

/**
 * One check of a running deploy.
 *
 * @param version the staged version that the check reads
 * @param index its place among all the checks of the deploy, from 0
 */
public record StagedCheck(Version version, int index, Manifest.Check check) {}
